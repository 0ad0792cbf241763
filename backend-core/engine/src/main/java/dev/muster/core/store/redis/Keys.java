package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.fleet.RosterId;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.shard.ShardMap;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The name of every key. Ids are encoded so that none can end a hash tag early or pose as another key.
 *
 * @param prefix has no braces, so it moves no key to another slot
 */
record Keys(String prefix) {

    private static final Set<String> OF_AN_ACCOUNT = Set.of("account", "user_devices", "watchers");
    private static final Set<String> OF_A_DEVICE = Set.of("presence", "ws_location");

    private static final Pattern UNTRACED = Pattern.compile("(?:device_events|loc|sharing):\\{[^{}:]+}");

    private static final Pattern OWN = Pattern.compile("muster:\\{[^{}]+}:([a-z0-9-]{1,20})(:.*)?");

    private static final List<String> OF_A_USER =
            List.of("account", "user_devices", "device_events", "watchers", "loc", "sharing");

    /** For each slot, the first number that hashes to it. */
    private static final int[] TAGS = tags();

    /** The keys of one lane of riders. {@code all} are those that {@code lane.lua} expects, in its order. */
    record LaneKeys(
            String latest,
            String counts,
            String stream,
            String whole,
            String waited,
            String tags,
            String crossings,
            String late,
            String drops,
            List<String> all) {
        /** Those that {@code search-lane.lua} expects, in its order. */
        List<String> toSearch(int resolution, boolean byTags) {
            String index = all.get(6 + IndexedPosition.RESOLUTIONS.indexOf(resolution));
            return !byTags
                    ? List.of(whole, latest, all.get(2), index)
                    : List.of(whole, latest, all.get(2), index, tags, all.get(all.size() - 2), all.get(all.size() - 1));
        }

        private static LaneKeys named(UnaryOperator<String> key) {
            return new LaneKeys(
                    key.apply("latest"),
                    key.apply("counts"),
                    key.apply("pings"),
                    key.apply("whole"),
                    key.apply("waited"),
                    key.apply("tags"),
                    key.apply("crossings"),
                    key.apply("late"),
                    key.apply("drops"),
                    Stream.of(
                                    Stream.of("latest", "times", "until", "counts", "pings", "whole"),
                                    IndexedPosition.RESOLUTIONS.stream().map(resolution -> "h3-" + resolution),
                                    Stream.of(
                                            "crossings",
                                            "late",
                                            "drops",
                                            "drop-times",
                                            "tags",
                                            "tag-groups",
                                            "tag-sets"))
                            .flatMap(names -> names)
                            .map(key)
                            .toList());
        }
    }

    String deployment() {
        return fleet("deployment");
    }

    /** The keys that {@code fleet.lua} expects, in its order. */
    List<String> registry() {
        return List.of(fleet("members"), reports(), fleet("drains"), fleet("capabilities"), fleet("forgotten"));
    }

    /** Those of {@link #registry}, and then the two that {@code brief-beat.lua} keeps. */
    List<String> registryAndRoll() {
        return Stream.concat(registry().stream(), Stream.of(fleet("roll"), fleet("roll-log")))
                .toList();
    }

    String reports() {
        return fleet("reports");
    }

    String debts() {
        return fleet("event-debts");
    }

    String policies() {
        return fleet("policies");
    }

    String heat(String parent) {
        return own(parent, "heat");
    }

    LaneKeys lane(int number) {
        return LaneKeys.named(name -> own("riders-" + number, name));
    }

    String lease(UserId user, String device) {
        return of("presence", user) + ":" + encode(device);
    }

    String route(UserId user, String device) {
        return of("ws_location", user) + ":" + encode(device);
    }

    String account(UserId user) {
        return of("account", user);
    }

    String devices(UserId user) {
        return of("user_devices", user);
    }

    String watchers(UserId user) {
        return of("watchers", user);
    }

    /** The keys that {@code user.lua} expects, in its order. */
    List<String> ofUser(UserId user, Collection<String> devices) {
        String tag = ":{" + encode(user.value()) + "}";
        List<String> keys = new ArrayList<>(7 + 2 * devices.size());
        for (String kind : OF_A_USER) {
            keys.add(prefix + kind + tag);
        }
        keys.add(fences(slot(user)));
        for (String device : devices) {
            String end = tag + ":" + encode(device);
            keys.add(prefix + "presence" + end);
            keys.add(prefix + "ws_location" + end);
        }
        return keys;
    }

    String job(String name) {
        return fleet("job:" + name);
    }

    String roster(RosterId roster, String name) {
        return roster.copy() == 0
                ? own(roster.node(), name)
                : own(
                        TAGS[ShardMap.slotOfCopy(slot(roster.node().toString()), roster.copy())],
                        name + ":" + roster.node());
    }

    /** {@code loop} is 0 for a node's main loop. */
    String marker(NodeId node, int loop, int slot) {
        return inSlot(slot, "marker:" + node + (loop == 0 ? "" : "/" + loop));
    }

    String inSlot(int slot, String name) {
        return own(TAGS[slot], name);
    }

    String fences(int slot) {
        return own(TAGS[slot], "fences");
    }

    static int slot(UserId user) {
        return slot(encode(user.value()));
    }

    /** Pub/sub ignores the database number, so the channel's name must include it. */
    String channel(int database, String name) {
        return prefix + "muster:" + (database == 0 ? "" : "db" + database + ":") + name;
    }

    /** The hash tag comes first, so it alone decides the slot. */
    static String channelIn(int slot, String name) {
        return "spare:{" + TAGS[slot] + "}:" + name;
    }

    static int slot(String keyOrChannel) {
        return SlotHash.getSlot(keyOrChannel.getBytes(UTF_8));
    }

    /**
     * Whose key this is; nothing for a key that is not about a user's presence, or that Muster could not have named.
     */
    Optional<Keyspace.UserKey> userKey(String key) {
        // A sweep asks about every key, which is too often for a regular expression.
        String name = unprefixed(key);
        int open = name.indexOf(":{");
        int close = name.indexOf('}');
        if (open < 0 || close < open) {
            return Optional.empty();
        }
        String kind = name.substring(0, open);
        String user = name.substring(open + 2, close);
        String device = name.startsWith(":", close + 1) ? name.substring(close + 2) : null;
        if (!isEncoded(user)
                || !(device == null
                        ? OF_AN_ACCOUNT.contains(kind) && close == name.length() - 1
                        : OF_A_DEVICE.contains(kind) && isEncoded(device))) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Keyspace.UserKey(
                    new UserId(decode(user)), device == null ? null : new DeviceId(decode(device))));
        } catch (Refusal notAnId) {
            return Optional.empty();
        }
    }

    /** The kind of a key's name without any id, such as {@code presence} or {@code muster:reports}. Empty for another program's key. */
    Optional<String> family(String key) {
        String name = unprefixed(key);
        Matcher own = OWN.matcher(name);
        if (own.matches()) {
            return Optional.of("muster:" + (name.startsWith("muster:{riders-") ? "riders" : own.group(1)));
        }
        return isNamedForAUser(key) ? Optional.of(name.substring(0, name.indexOf(':'))) : Optional.empty();
    }

    boolean isDeviceList(String key) {
        return unprefixed(key).startsWith("user_devices:");
    }

    boolean isLease(String key) {
        return unprefixed(key).startsWith("presence:");
    }

    /** Whether Muster gives this name to a key of a user's. */
    boolean isNamedForAUser(String key) {
        return userKey(key).isPresent() || UNTRACED.matcher(unprefixed(key)).matches();
    }

    /** Empty for a key outside the prefix. */
    private String unprefixed(String key) {
        return key.startsWith(prefix) ? key.substring(prefix.length()) : "";
    }

    private String fleet(String name) {
        return own("fleet", name);
    }

    private String own(Object tag, String name) {
        return prefix + "muster:{" + tag + "}:" + name;
    }

    private static int[] tags() {
        int[] tags = new int[SlotRange.COUNT];
        for (int number = 1, found = 0; found < tags.length; number++) {
            int slot = slot(Integer.toString(number));
            if (tags[slot] == 0) {
                tags[slot] = number;
                found++;
            }
        }
        return tags;
    }

    private String of(String kind, UserId user) {
        return prefix + kind + ":{" + encode(user.value()) + "}";
    }

    private static boolean isEncoded(String part) {
        return part.indexOf('{') < 0 && part.indexOf('}') < 0 && part.indexOf(':') < 0;
    }

    private static String encode(String id) {
        return isEncoded(id) && id.indexOf('%') < 0
                ? id
                : id.replace("%", "%25").replace("{", "%7B").replace("}", "%7D").replace(":", "%3A");
    }

    private static String decode(String part) {
        return part.indexOf('%') < 0
                ? part
                : part.replace("%3A", ":")
                        .replace("%7D", "}")
                        .replace("%7B", "{")
                        .replace("%25", "%");
    }
}
