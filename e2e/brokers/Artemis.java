import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;

/** Artemis in memory, with a dead-letter queue and a multicast address that has one subscription. Argument: the acceptor's URI. */
public class Artemis {
  public static void main(String[] args) throws Exception {
    var config = new ConfigurationImpl()
        .setPersistenceEnabled(false)
        .setSecurityEnabled(false)
        .setJMXManagementEnabled(false)
        .addAcceptorConfiguration("amqp", args[0])
        .addAddressSetting("#", new AddressSettings().setDeadLetterAddress(SimpleString.of("DLQ")))
        .addQueueConfiguration(QueueConfiguration.of("DLQ").setRoutingType(RoutingType.ANYCAST))
        .addQueueConfiguration(QueueConfiguration.of("billing").setAddress("events").setRoutingType(RoutingType.MULTICAST));
    new EmbeddedActiveMQ().setConfiguration(config).start();
    Thread.currentThread().join();
  }
}
