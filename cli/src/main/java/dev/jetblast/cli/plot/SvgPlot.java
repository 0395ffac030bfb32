package dev.jetblast.cli.plot;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws panels one below the other, with sizes on a logarithmic axis. */
public final class SvgPlot {
  private static final int WIDTH = 760;
  private static final int PANEL_HEIGHT = 250;
  private static final int LEFT = 70;
  private static final int RIGHT = 650;
  private static final int TOP = 40;
  private static final int BOTTOM = 215;
  private static final List<String> COLOURS = List.of("#d55e00", "#0072b2", "#009e73", "#777777");

  private final XMLStreamWriter out;

  private SvgPlot(XMLStreamWriter out) {
    this.out = out;
  }

  public static String draw(String device, List<Panel> panels) throws XMLStreamException {
    StringWriter text = new StringWriter();
    SvgPlot plot = new SvgPlot(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text));
    int height = PANEL_HEIGHT * panels.size();
    String namespace = "http://www.w3.org/2000/svg";
    plot.open(
        "svg xmlns width height font-family font-size", namespace, WIDTH, height, "sans-serif", 12);
    plot.shape("rect width height fill", WIDTH, height, "white");
    for (int index = 0; index < panels.size(); index++) {
      plot.open("g transform", "translate(0 " + index * PANEL_HEIGHT + ")");
      plot.draw(device, panels.get(index));
      plot.close();
    }
    plot.close();
    plot.out.flush();
    return text.toString();
  }

  private void draw(String device, Panel panel) throws XMLStreamException {
    long smallest = panel.sizes().getFirst();
    long largest = panel.sizes().getLast();
    double step = roundStep(panel.highest() / 5);
    int steps = (int) Math.ceil(panel.highest() / step);
    double span = Math.log((double) largest / smallest);
    DoubleUnaryOperator x = size -> LEFT + (RIGHT - LEFT) * Math.log(size / smallest) / span;
    DoubleUnaryOperator y = value -> BOTTOM - (BOTTOM - TOP) * value / (steps * step);

    String title = panel.title() + " on " + device + ": " + panel.unit() + " against n";
    label(title, LEFT, TOP - 16, "start", "black");
    for (int line = 0; line <= steps; line++) {
      double level = y.applyAsDouble(line * step);
      shape("line x1 y1 x2 y2 stroke", LEFT, level, RIGHT, level, "#dddddd");
      BigDecimal value = new BigDecimal(line * step, new MathContext(3));
      label(value.stripTrailingZeros().toPlainString(), LEFT - 8, level + 4, "end", "black");
    }
    for (long size = Long.highestOneBit(2 * smallest - 1); size <= largest; size *= 2) {
      double place = x.applyAsDouble((double) size);
      shape("line x1 y1 x2 y2 stroke", place, TOP, place, BOTTOM, "#dddddd");
      label(Long.toString(size), place, BOTTOM + 16, "middle", "black");
    }
    int index = 0;
    for (Map.Entry<String, NavigableMap<Long, Double>> curve : panel.curves().entrySet()) {
      String colour = COLOURS.get(index % COLOURS.size());
      StringJoiner points = new StringJoiner(" ");
      for (Map.Entry<Long, Double> point : curve.getValue().entrySet()) {
        double place = x.applyAsDouble((double) point.getKey());
        points.add(spell(place) + "," + spell(y.applyAsDouble(point.getValue())));
      }
      shape(
          "polyline points fill stroke stroke-width stroke-linejoin",
          points,
          "none",
          colour,
          2,
          "round");
      label(curve.getKey(), RIGHT + 16, TOP + 10 + 18 * index++, "start", colour);
    }
  }

  /** The least of 1, 2 and 5 times a power of ten that is no less than the value. */
  private static double roundStep(double value) {
    double power = Math.pow(10, Math.floor(Math.log10(value)));
    return DoubleStream.of(1, 2, 5)
        .map(factor -> factor * power)
        .filter(step -> step >= value)
        .findFirst()
        .orElse(10 * power);
  }

  private void label(String text, double x, double y, String anchor, String colour)
      throws XMLStreamException {
    open("text x y text-anchor fill", x, y, anchor, colour);
    out.writeCharacters(text);
    close();
  }

  private void shape(String names, Object... values) throws XMLStreamException {
    open(names, values);
    close();
  }

  /** Starts an element. The first of the names is its own, and the others are its attributes'. */
  private void open(String names, Object... values) throws XMLStreamException {
    String[] words = names.split(" ", -1);
    out.writeStartElement(words[0]);
    for (int index = 0; index < values.length; index++) {
      out.writeAttribute(words[index + 1], spell(values[index]));
    }
  }

  private void close() throws XMLStreamException {
    out.writeEndElement();
    out.writeCharacters("\n");
  }

  private static String spell(Object value) {
    return value instanceof Double number
        ? String.format(Locale.ROOT, "%.1f", number)
        : value.toString();
  }
}
