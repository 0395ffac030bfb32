package dev.jetblast.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jetblast.cli.plot.Panel;
import dev.jetblast.cli.plot.SvgPlot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "plot",
    description = "Print an SVG plot of speed against size, from the JSON of a benchmark.")
final class PlotCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Parameters(paramLabel = "FILE", description = "What bench --json wrote.")
  Path json = Path.of("");

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Draw only the groups whose names contain a match.")
  Pattern only = Pattern.compile("");

  @Override
  public Integer call() throws XMLStreamException {
    JsonNode report;
    try {
      report = new ObjectMapper().readTree(json.toFile());
    } catch (JsonProcessingException malformed) {
      throw new IllegalArgumentException(
          json + ": not JSON: " + malformed.getOriginalMessage(), malformed);
    } catch (IOException unreadable) {
      throw new IllegalArgumentException(unreadable.getMessage(), unreadable);
    }
    List<Panel> panels = Panel.of(report, only);
    if (panels.isEmpty()) {
      throw new IllegalArgumentException(
          json + ": no group of results that matches '" + only + "' has two sizes");
    }
    spec.commandLine().getOut().print(SvgPlot.draw(report.path("name").asText(), panels));
    spec.commandLine().getOut().flush();
    return 0;
  }
}
