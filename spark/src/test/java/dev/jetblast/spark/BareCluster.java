package dev.jetblast.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.executor.CoarseGrainedExecutorBackend;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;

/**
 * A driver with executor processes on loopback. It starts them itself, since Spark's standalone
 * master and workers serve web pages that cannot be turned off. As on a real cluster, they start
 * with Spark's own flags and libraries, and fetch the application's jars from the driver.
 */
final class BareCluster implements AutoCloseable {
  private static final String MASTER = "bare";

  /** Schedules on whichever executors register. Spark finds it as a service. */
  public static final class Manager implements ExternalClusterManager {
    @Override
    public boolean canCreate(String master) {
      return master.equals(MASTER);
    }

    @Override
    public TaskScheduler createTaskScheduler(SparkContext context, String master) {
      return new TaskSchedulerImpl(context);
    }

    @Override
    public SchedulerBackend createSchedulerBackend(
        SparkContext context, String master, TaskScheduler scheduler) {
      return new CoarseGrainedSchedulerBackend(
          (TaskSchedulerImpl) scheduler, context.env().rpcEnv());
    }

    @Override
    public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
      ((TaskSchedulerImpl) scheduler).initialize(backend);
    }
  }

  final JavaSparkContext spark;
  private final Path folder;
  private final List<String> libraries = new ArrayList<>();
  private final List<Process> executors = new ArrayList<>();

  BareCluster(Path folder, SparkConf conf) {
    this.folder = folder;
    List<String> application = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.isEmpty()) {
        continue;
      }
      Path path = Path.of(entry).toAbsolutePath();
      if (Files.isDirectory(path)) {
        application.add(pack(path, folder.resolve(application.size() + ".jar")));
      } else if (path.getFileName().toString().startsWith("jetblast")) {
        application.add(path.toString());
      } else {
        libraries.add(path.toString());
      }
    }
    spark =
        new JavaSparkContext(conf.setMaster(MASTER).setJars(application.toArray(String[]::new)));
  }

  private static String pack(Path classes, Path jar) {
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "-cf", jar.toString(), "-C", classes.toString(), ".");
    return jar.toString();
  }

  /** Starts an executor with one core, whose discovery script finds the given address. */
  Process startExecutor(String id, String gpuAddress) throws IOException {
    Path home = Files.createDirectory(folder.resolve(id));
    Path script = home.resolve("discover");
    Files.writeString(
        script, "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"" + gpuAddress + "\"]}'\n");
    script.toFile().setExecutable(true);

    String driver = Loopback.ADDRESS + ":" + spark.getConf().get("spark.driver.port");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, libraries)));
    command.add(CoarseGrainedExecutorBackend.class.getName());
    command.addAll(List.of("--driver-url", "spark://CoarseGrainedScheduler@" + driver));
    command.addAll(List.of("--hostname", Loopback.ADDRESS, "--bind-address", Loopback.ADDRESS));
    command.addAll(
        List.of("--executor-id", id, "--cores", "1", "--app-id", spark.sc().applicationId()));
    Process executor =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile())
            .start();
    executors.add(executor);
    return executor;
  }

  List<String> log(String id) throws IOException {
    return Files.readAllLines(folder.resolve(id).resolve("log"));
  }

  @Override
  public void close() {
    spark.close();
    executors.forEach(executor -> executor.destroyForcibly().onExit().join());
  }
}
