package dev.muster.core.testing;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.text.Resources;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** Creates Redis users with the ACL rules from the current manual, or from the latest release's. */
public final class Acl {
    public static final String PASSWORD = "secret";

    private Acl() {}

    public static String inTheManual(String user) throws IOException {
        return rules(Files.readString(Checkout.DOCS.resolve("redis.md")), user);
    }

    public static String asReleased(String user) {
        return rules(Resources.text(Acl.class, "/dev/muster/core/released/acls.txt"), user);
    }

    /** Creates the user on every server, and returns a Redis address that logs in as that user. */
    public static String create(LocalRedis redis, String user, String rules) {
        String[] words = ("reset " + rules.replace("PASSWORD", PASSWORD)).split(" ", -1);
        redis.ports()
                .forEach(port -> redis.on(
                        port,
                        server -> server.dispatch(
                                CommandType.ACL,
                                new StatusOutput<>(StringCodec.UTF8),
                                new CommandArgs<>(StringCodec.UTF8)
                                        .add("SETUSER")
                                        .add(user)
                                        .addValues(words))));
        return redis.uri().replace("//", "//" + user + "@");
    }

    private static String rules(String text, String user) {
        return Pattern.compile("ACL SETUSER " + user + " (.*)")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
