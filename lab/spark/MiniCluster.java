import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.slf4j.LoggerFactory;

/** Starts a MiniYARNCluster, runs the command in its arguments, and watches the application that it submits. */
public final class MiniCluster {
  private static final int NODES = 2;
  /** Longer than yarnscope's default --min-wait. */
  private static final Duration HOLD = Duration.ofSeconds(80);

  public static void main(String[] submit) {
    int status = 0;
    try {
      run(submit);
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      status = 1;
    }
    System.exit(status); // Hadoop's threads would keep the JVM alive
  }

  private static void run(String[] submit) throws Exception {
    StringUtils.startupShutdownMessage(ResourceManager.class, new String[0], LoggerFactory.getLogger(ResourceManager.class));
    MiniYARNCluster cluster = new MiniYARNCluster("cluster", NODES, 1, 1);
    // Containers have sessions of their own, so after a signal only their NodeManager can end them.
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::stop));
    cluster.init(settings());
    cluster.start();
    if (!cluster.waitForNodeManagersToConnect(60_000)) {
      throw new IllegalStateException("the NodeManagers did not register");
    }
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(cluster.getConfig());
      client.start();
      submit(submit, cluster.getConfig());
      ApplicationId application = client.getApplications().get(0).getApplicationId();
      hold(client, application);
      client.killApplication(application);
    }
  }

  private static Configuration settings() {
    Configuration settings = new YarnConfiguration();
    settings.set(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, settings.get(YarnConfiguration.NM_PMEM_MB));
    settings.setBoolean(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false);
    for (String daemon : new String[] {"resourcemanager", "nodemanager"}) {
      settings.set("yarn." + daemon + ".hostname", "localhost");
      settings.set("yarn." + daemon + ".bind-host", "127.0.0.1");
    }
    return settings;
  }

  private static void submit(String[] command, Configuration cluster) throws Exception {
    // The ports are known only now.
    Configuration addresses = new Configuration(false);
    for (String key : new String[] {YarnConfiguration.RM_ADDRESS, YarnConfiguration.RM_SCHEDULER_ADDRESS, YarnConfiguration.RM_WEBAPP_ADDRESS}) {
      addresses.set(key, cluster.get(key));
    }
    try (Writer file = Files.newBufferedWriter(Path.of(System.getenv("HADOOP_CONF_DIR"), "yarn-site.xml"))) {
      addresses.writeXml(file);
    }
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IllegalStateException("Spark did not submit the job");
    }
  }

  /** Prints each change in what the RM reports, and returns once there has been none for HOLD. */
  private static void hold(YarnClient client, ApplicationId application) throws Exception {
    String last = "";
    Instant changed = Instant.now();
    while (Instant.now().isBefore(changed.plus(HOLD))) {
      ApplicationReport report = client.getApplicationReport(application);
      if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
        throw new IllegalStateException(application + " ended early: " + report.getDiagnostics());
      }
      ApplicationResourceUsageReport usage = report.getApplicationResourceUsageReport();
      String now = String.format("%s is %s; containers, with the AM: %d, holding %d MiB", application,
          report.getYarnApplicationState(), usage.getNumUsedContainers(), usage.getUsedResources().getMemorySize());
      if (!now.equals(last)) {
        System.out.println(now);
        last = now;
        changed = Instant.now();
      }
      Thread.sleep(1000);
    }
    System.out.println("after " + HOLD.toSeconds() + " s with no change: " + last);
  }
}
