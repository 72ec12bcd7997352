import java.util.Map;
import java.util.Set;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.security.SimpleAuthenticationPlugin;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** ActiveMQ Classic with its default policies. Arguments: data folder, user, password, then a URI for each connector. */
public class ActiveMq {
  public static void main(String[] args) throws Exception {
    var broker = new BrokerService();
    broker.setDataDirectory(args[0]);
    broker.getManagementContext().setCreateConnector(false);
    // The data need not survive a power cut.
    ((KahaDBPersistenceAdapter) broker.getPersistenceAdapter()).setJournalDiskSyncStrategy("never");
    var login = new SimpleAuthenticationPlugin();
    login.setUserPasswords(Map.of(args[1], args[2]));
    login.setUserGroups(Map.of(args[1], Set.of()));
    broker.setPlugins(new BrokerPlugin[] {login});
    for (int i = 3; i < args.length; i++) broker.addConnector(args[i]);
    broker.start();
    broker.waitUntilStopped();
  }
}
