import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes what only Kafka's Java producer writes this way. Arguments: broker, a topic for codecs, a topic for transactions. */
public class KafkaStage {
  static KafkaProducer<String, String> producer(String broker, String setting, String value) {
    Map<String, Object> config = Map.of("bootstrap.servers", broker, "transaction.timeout.ms", 600_000, setting, value);
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  public static void main(String[] args) {
    for (var codec : List.of("gzip", "snappy", "lz4", "zstd")) {
      try (var producer = producer(args[0], "compression.type", codec)) {
        // Longer than one block of any codec.
        producer.send(new ProducerRecord<>(args[1], codec, codec.repeat(50_000)));
      }
    }
    var producer = producer(args[0], "transactional.id", args[2]);
    producer.initTransactions();
    for (var value : List.of("aborted-1", "committed-1", "aborted-2", "committed-2", "aborted-3", "open")) {
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(args[2], value));
      producer.flush();
      if (value.startsWith("aborted")) producer.abortTransaction();
      if (value.startsWith("committed")) producer.commitTransaction();
    }
    // Closing the producer would abort the last transaction.
    Runtime.getRuntime().halt(0);
  }
}
