package dev.muster.core.store.cassandra;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Resources;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates what a keyspace lacks. It sends no statement for what exists, because Cassandra checks a role's rights before
 * it looks at {@code IF NOT EXISTS}. Only one process does this at a time, because a table that is created through two
 * coordinators at once can get two ids. Its methods block.
 */
final class Schema {
    private static final Logger LOG = LoggerFactory.getLogger(Schema.class);
    private static final Duration STEP_TIMEOUT = ofSeconds(60);
    private static final Duration LOCK_PATIENCE = ofMinutes(5);
    private static final Duration ASK_EVERY = ofMillis(250);
    private static final Pattern CREATES = Pattern.compile("CREATE TABLE IF NOT EXISTS (\\w+)");

    private static final Pattern ADDS_COLUMN = Pattern.compile("ALTER TABLE (\\w+) ADD (\\w+)");

    private final CqlSession session;
    private final CassandraOptions options;
    private final String datacenter;
    private final CqlIdentifier name;

    Schema(CqlSession session, CassandraOptions options, String datacenter) {
        this.session = session;
        this.options = options;
        this.datacenter = datacenter;
        name = CqlIdentifier.fromInternal(options.keyspace());
    }

    /** Switches the session to a keyspace that a node has created. */
    void use() {
        if (!hasTable("deployment")) {
            throw new Refusal(
                    Refusal.Code.NOT_FOUND,
                    options + " holds no Muster data in the keyspace " + name.asCql(true) + ".");
        }
        enter();
    }

    /** Switches the session to the keyspace, after creating or migrating it if needed. */
    void complete() {
        if (keyspace().isPresent()) {
            enter();
            if (missing(storedFormat()).isEmpty()
                    && Deployment.formatsAfter(storedFormat().orElse(Deployment.FORMAT))
                            .isEmpty()) {
                return;
            }
        }
        awaitLock();
        try {
            session.refreshSchema();
            if (keyspace().isEmpty()) {
                define("CREATE KEYSPACE IF NOT EXISTS " + name.asCql(true) + " WITH replication = "
                        + TypeCodecs.mapOf(TypeCodecs.TEXT, TypeCodecs.TEXT).format(replication()));
            }
            enter();
            Optional<Integer> format = storedFormat();
            missing(format).forEach(this::define);
            if (format.filter(stored -> stored < Deployment.FORMAT).isPresent()) {
                session.execute(
                        "UPDATE deployment SET format = ? WHERE only_row = 1 IF format < ?",
                        Deployment.FORMAT,
                        Deployment.FORMAT);
            }
        } finally {
            options.coordination().holdSchemaLock(Duration.ZERO);
        }
    }

    /**
     * The migration steps that are still to run, each safe to repeat. A newer format has none, and the stamp's check
     * refuses it later.
     */
    private List<String> missing(Optional<Integer> format) {
        if (format.orElse(0) > Deployment.FORMAT) {
            return List.of();
        }
        return Stream.concat(
                        Deployment.formatsAfter(format.orElse(0)).stream().map(number -> "format-" + number),
                        IntStream.rangeClosed(1, Deployment.ADDITIONS).mapToObj(number -> "addition-" + number))
                .flatMap(file -> Pattern.compile(";")
                        .splitAsStream(
                                Resources.text(Schema.class, file + ".cql").strip()))
                .map(String::strip)
                .filter(step -> CREATES.matcher(step).results().noneMatch(table -> hasTable(table.group(1))))
                .filter(step -> ADDS_COLUMN
                        .matcher(step)
                        .results()
                        .noneMatch(column -> hasColumn(column.group(1), column.group(2))))
                .toList();
    }

    private Optional<Integer> storedFormat() {
        return hasTable("deployment")
                ? Optional.ofNullable(
                                session.execute("SELECT format FROM deployment").one())
                        .map(row -> row.getInt(0))
                : Optional.empty();
    }

    /** This strategy puts the copies on different racks. */
    private Map<String, String> replication() {
        Map<String, String> wanted = options.replication();
        return wanted.containsKey("class")
                ? wanted
                : Map.of(
                        "class",
                        "NetworkTopologyStrategy",
                        datacenter,
                        requireNonNull(wanted.get(CassandraOptions.COPIES)));
    }

    private void enter() {
        session.execute("USE " + name.asCql(true));
        Map<String, String> replication =
                keyspace().map(KeyspaceMetadata::getReplication).orElse(Map.of());
        String strategy = replication.getOrDefault("class", "");
        long racks = session.getMetadata().getNodes().values().stream()
                .map(server -> server.getDatacenter() + " " + server.getRack())
                .distinct()
                .count();
        if (strategy.endsWith("NetworkTopologyStrategy") && !replication.containsKey(datacenter)) {
            throw Refusal.badInput("The keyspace " + name.asCql(true) + " keeps no copy in the datacenter " + datacenter
                    + ". Name one in which it does in cassandra.datacenter.");
        } else if (strategy.endsWith("SimpleStrategy") && racks > 1) {
            LOG.warn(
                    "The keyspace {} uses SimpleStrategy, which ignores racks and datacenters. Alter it to NetworkTopologyStrategy, and repair it.",
                    name.asCql(true));
        }
    }

    private void awaitLock() {
        for (long asked = 0; !options.coordination().holdSchemaLock(STEP_TIMEOUT); asked++) {
            if (asked == 0) {
                LOG.info("Waiting for another node, which is making the keyspace's tables");
            } else if (asked > LOCK_PATIENCE.dividedBy(ASK_EVERY)) {
                throw new Unavailable("Another node has been making the tables of " + options + " for "
                        + Durations.words(LOCK_PATIENCE) + ".");
            }
            LockSupport.parkNanos(ASK_EVERY.toNanos());
        }
    }

    private void define(String statement) {
        awaitLock();
        try {
            session.execute(SimpleStatement.newInstance(statement).setTimeout(STEP_TIMEOUT));
        } catch (UnauthorizedException e) {
            throw new Refusal(
                    Refusal.Code.FORBIDDEN,
                    e.getMessage() + ". Grant that, or have an administrator run: "
                            + statement.replaceAll("\\s+", " "));
        }
    }

    private Optional<KeyspaceMetadata> keyspace() {
        return session.getMetadata().getKeyspace(name);
    }

    private boolean hasTable(String table) {
        return keyspace().flatMap(keyspace -> keyspace.getTable(table)).isPresent();
    }

    private boolean hasColumn(String table, String column) {
        return keyspace()
                .flatMap(keyspace -> keyspace.getTable(table))
                .flatMap(found -> found.getColumn(column))
                .isPresent();
    }
}
