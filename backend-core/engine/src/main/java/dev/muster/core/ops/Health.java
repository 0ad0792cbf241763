package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the deployment is doing. The console, the commands, the metrics and the alerts all give this.
 *
 * @param level the worst of the findings'. It is {@code ok} only if every check could be made, and passed
 * @param text a sentence or two: the worst that users feel, and its likeliest cause
 * @param findings worst first
 */
@SchemaName("DeploymentHealth")
public record Health(Severity level, String text, List<Finding> findings) {
    /** From best to worst. */
    public enum Severity implements WireEnum {
        OK,
        /** A check could not be made. */
        UNKNOWN,
        WARNING,
        CRITICAL;

        public boolean isTrouble() {
            return this == WARNING || this == CRITICAL;
        }
    }

    /**
     * One thing that is wrong or, at the level {@code ok}, worth knowing.
     *
     * @param text names no user, since it is stored and posted
     * @param size larger for a worse case of the same kind, so that an incident can keep the peak
     * @param user whose traffic it is about; null for most kinds, and in an incident
     */
    @SchemaName("HealthFinding")
    public record Finding(
            FindingKind kind,
            Severity level,
            String text,
            double size,
            List<String> nodes,
            List<String> shards,
            List<String> clients,
            @Nullable UserId user) {
        public static Finding of(FindingKind kind, Severity level, double size, String text) {
            return new Finding(kind, level, text, size, List.of(), List.of(), List.of(), null);
        }

        /** For a size that is a count. */
        public static Finding of(FindingKind kind, Severity level, long size, String text) {
            return of(kind, level, (double) size, text);
        }

        public Finding onNodes(List<String> names) {
            return new Finding(kind, level, text, size, names, shards, clients, user);
        }

        public Finding onShard(String address) {
            return new Finding(kind, level, text, size, nodes, List.of(address), clients, user);
        }

        public Finding ofClients(List<String> names) {
            return new Finding(kind, level, text, size, nodes, shards, names, user);
        }

        public Finding byUser(@Nullable UserId id) {
            return new Finding(kind, level, text, size, nodes, shards, clients, id);
        }
    }
}
