package dev.jetblast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class PlotCommandTest {
  private static final String REPORT =
      """
      {"name": "<script>&", "results": [
        {"group": "sizes", "label": "n=256 NN", "unit": "GFLOP/s",
         "timings": {"Jetblast": {"value": 50}, "peer": {"value": 25}}},
        {"group": "sizes", "label": "n=1024 NN", "unit": "GFLOP/s", "timings": {"Jetblast": {"value": 100}}},
        {"group": "sizes", "label": "n=512 NN", "unit": "GFLOP/s", "timings": {"Jetblast": {"value": 0}}},
        {"group": "alone", "label": "n=8", "unit": "GB/s", "timings": {"Jetblast": {"value": 1}}}]}
      """;

  @TempDir Path folder;

  private Run plot(String json) throws IOException {
    return Run.of("plot", Files.writeString(folder.resolve("results.json"), json));
  }

  @Test
  void curvesFollowTheResultsAndNamesStayText() throws Exception {
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(plot(REPORT).out())));
    var curves = svg.getElementsByTagName("polyline");
    assertThat(curves.getLength()).isEqualTo(2);
    assertThat(curves.item(0).getAttributes().getNamedItem("points").getNodeValue())
        .isEqualTo("70.0,127.5 360.0,215.0 650.0,40.0");
    assertThat(svg.getDocumentElement().getTextContent())
        .contains("sizes on <script>&")
        .doesNotContain("alone");
  }

  @Test
  void aFileSavedOnWindowsGivesTheSamePlot() throws IOException {
    assertThat(plot("\uFEFF" + REPORT.replace("\n", "\r\n"))).isEqualTo(plot(REPORT));
  }

  @Test
  void whatCannotBeDrawnIsNamed() throws IOException {
    assertThat(plot("{").err()).contains("results.json: not JSON");
    assertThat(plot("").err()).contains("results.json: no group");
    assertThat(Run.of("plot", folder.resolve("none.json")).err()).contains("none.json");
  }
}
