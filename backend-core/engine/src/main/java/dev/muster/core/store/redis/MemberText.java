package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.NodeTraits;
import dev.muster.core.fleet.Roll;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.WireEnum;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the registry spells its members. A node whose id cannot be read is passed over. */
final class MemberText {
    private static final String DATACENTER = "datacenter=";

    private MemberText() {}

    /** What a node of this version lists about itself. */
    static String words(NodeTraits traits) {
        return traits.capabilities().stream().map(Capability::word).collect(Collectors.joining(" ")) + " " + DATACENTER
                + URLEncoder.encode(traits.datacenter(), UTF_8);
    }

    /** Reads the time, every member, and their words. */
    static MemberList whole(String version, ScriptReply reply) {
        Map<String, String> words = pairs(reply.list(2));
        // Nearly all the members of a fleet have the same words.
        Map<String, NodeTraits> parsed = new HashMap<>();
        return MemberList.of(
                Clock.ofMicros(reply.number(0)),
                version,
                pairs(reply.list(1)).entrySet().stream()
                        .flatMap(listed -> member(listed.getKey(), listed.getValue())
                                .map(member -> entry(
                                        member,
                                        parsed.computeIfAbsent(
                                                words.getOrDefault(listed.getKey(), ""), MemberText::parse)))
                                .stream())
                        .toList());
    }

    /** Reads the answer to a node's brief beat: the time, the late members, and the log since the roll that it knew. */
    static MemberList changed(
            Roll known, String version, ScriptReply reply, NodeId self, Duration fleetLease, Duration presenceLease) {
        Instant at = Clock.ofMicros(reply.number(0));
        Map<NodeId, Optional<Roll.Entry>> changes = new LinkedHashMap<>();
        for (String newestFirst : reply.list(2).texts()) {
            String[] fields = newestFirst.split("\t", -1);
            NodeId.parse(fields[1])
                    .ifPresent(node -> changes.putIfAbsent(
                            node,
                            fields.length < 4
                                    ? Optional.empty()
                                    : member(fields[1], fields[2]).map(member -> entry(member, parse(fields[3])))));
        }
        Stream<Member> late = pairs(reply.list(1)).entrySet().stream()
                .flatMap(listed -> member(listed.getKey(), listed.getValue()).stream())
                .filter(member -> !member.id().equals(self));
        return new MemberList(
                at,
                changes.isEmpty() ? known : known.after(changes, version),
                Stream.concat(Stream.of(new Member(self, at, fleetLease, presenceLease, false)), late)
                        .toList());
    }

    private static Roll.Entry entry(Member member, NodeTraits words) {
        return new Roll.Entry(member, words.capabilities(), words.datacenter());
    }

    private static Optional<Member> member(String node, String text) {
        ScriptReply words = new ScriptReply(List.of(text.split(" ", -1)));
        return NodeId.parse(node)
                .map(id -> new Member(
                        id,
                        Clock.ofMicros(words.number(0)),
                        ofMillis(words.number(1)),
                        ofMillis(words.number(2)),
                        words.flag(3)));
    }

    /** Ignores the names that only later versions know. */
    private static NodeTraits parse(String text) {
        Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
        String datacenter = "";
        for (String word : text.split(" ", -1)) {
            WireEnum.parse(Capability.class, word).ifPresent(capabilities::add);
            if (word.startsWith(DATACENTER)) {
                datacenter = URLDecoder.decode(word.substring(DATACENTER.length()), UTF_8);
            }
        }
        return new NodeTraits(capabilities, datacenter);
    }

    private static Map<String, String> pairs(ScriptReply reply) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int i = 0; i < reply.items().size(); i += 2) {
            pairs.put(reply.text(i), reply.text(i + 1));
        }
        return pairs;
    }
}
