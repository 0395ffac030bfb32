/**
 * The command line. It exports nothing, and is the one module that sees the routines' descriptions.
 */
module dev.jetblast.cli {
  requires com.fasterxml.jackson.databind;
  requires dev.jetblast;
  requires info.picocli;
  requires java.xml;
  requires jdk.management;
  requires me.tongfei.progressbar;
  requires static org.jspecify;

  opens dev.jetblast.cli to
      info.picocli;
  opens dev.jetblast.cli.bench to
      com.fasterxml.jackson.databind;
}
