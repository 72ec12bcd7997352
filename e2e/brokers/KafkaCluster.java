import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** Formats and runs Kafka's servers in one JVM. Arguments: a file to create when ready, user, password, then a properties file for each. */
public class KafkaCluster {
  public static void main(String[] args) throws Exception {
    var clusterId = Uuid.randomUuid().toString();
    for (var file : Arrays.copyOfRange(args, 3, args.length)) {
      var format = new ArrayList<>(List.of("format", "--cluster-id=" + clusterId, "-c", file));
      for (var mechanism : List.of("SCRAM-SHA-256", "SCRAM-SHA-512")) {
        format.addAll(List.of("--add-scram", mechanism + "=[name=" + args[1] + ",password=" + args[2] + "]"));
      }
      StorageTool.execute(format.toArray(String[]::new), System.out);
      new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(file), false), Time.SYSTEM).startup();
    }
    Files.createFile(Path.of(args[0]));
    Thread.currentThread().join();
  }
}
