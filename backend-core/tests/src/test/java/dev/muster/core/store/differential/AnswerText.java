package dev.muster.core.store.differential;

import static java.util.stream.Collectors.joining;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Route;
import dev.muster.core.model.UserId;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes a store's answer as text that is the same for two stores that agree. Every field counts, unless it is named here. */
record AnswerText(ComparedStore from) {
    private static final long CLOCK_MIN = Clock.micros(Choices.PAST.plus(Duration.ofDays(30)));
    private static final long CLOCK_MAX = Clock.micros(Choices.FUTURE);
    private static final Map<Class<?>, RecordComponent[]> FIELDS = new ConcurrentHashMap<>();

    String of(CompletableFuture<?> answer) {
        try {
            return text(answer.join());
        } catch (CompletionException e) {
            return Futures.cause(e) instanceof Refusal refusal
                    ? "refused: " + refusal.code()
                    : "failed: " + Futures.cause(e);
        }
    }

    private String text(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.map(this::text).orElse("empty");
        } else if (value instanceof Set<?> set) {
            return set.stream().map(this::text).sorted().collect(joining(", ", "{", "}"));
        } else if (value instanceof Collection<?> list) {
            return list.stream().map(this::text).collect(joining(", ", "[", "]"));
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
                    .sorted()
                    .collect(joining(", ", "{", "}"));
        } else if (value instanceof Instant time) {
            // Two of Redis's steps may fall in one millisecond, so such times have no order to compare.
            return isFromAClock(Clock.micros(time)) ? "the store's time" : time.toString();
        } else if (value instanceof UserId
                || value instanceof DeviceId
                || value instanceof NodeId
                || value instanceof Route) {
            return value.toString();
        } else if (value instanceof MemberList list) {
            return "MemberList(" + reading(from.beats, Clock.micros(list.at())) + ", "
                    + text(list.members().stream()
                            .sorted(Comparator.comparing(member -> member.id().toString()))
                            .map(member -> List.of(
                                    member, list.has(member.id(), Capability.SPARES), list.datacenterOf(member.id())))
                            .toList())
                    + ")";
        } else if (value instanceof Record record) {
            return Arrays.stream(FIELDS.computeIfAbsent(record.getClass(), Class::getRecordComponents))
                    .map(field -> field.getName() + "=" + field(record, field))
                    .collect(joining(", ", record.getClass().getSimpleName() + "(", ")"));
        }
        return String.valueOf(value);
    }

    private String field(Record record, RecordComponent field) {
        Object value = read(record, field);
        if (value == null) {
            return "null";
        }
        return switch (record.getClass().getSimpleName() + "." + field.getName()) {
            case "Account.revision" -> reading(from.revisions, (Long) value + from.clockLagMicros());
            case "Moved.version",
                    "StoredPosition.version",
                    "VersionedRules.version",
                    "Fix.version",
                    "Fix.rulesVersion" -> reading(from.versions, (Long) value);
            case "Member.lastBeat" -> reading(from.beats, Clock.micros((Instant) value));
            case "Device.left", "Fix.left" -> Math.round(((Duration) value).toMinutes() / 60.0) + "h";

            case "Queued.id" -> "the store's own";
            default -> text(value);
        };
    }

    private static String reading(ClockReadings kind, long micros) {
        return isFromAClock(micros) ? kind.label(micros) : Long.toString(micros);
    }

    private static boolean isFromAClock(long micros) {
        return micros > CLOCK_MIN && micros < CLOCK_MAX;
    }

    private static @Nullable Object read(Record record, RecordComponent field) {
        try {
            return field.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
