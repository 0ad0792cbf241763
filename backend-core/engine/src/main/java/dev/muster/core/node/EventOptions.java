package dev.muster.core.node;

import dev.muster.core.events.EventSettings;
import dev.muster.core.events.EventType;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.WireEnum;
import dev.muster.core.text.InputFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The {@code events} settings. */
record EventOptions(EventSettings settings, Optional<KafkaTopic> kafka, boolean hasReceiver) {
    private static final int MAX_FILE_BYTES = 16 << 20;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s,;]+");

    /** {@code properties} is the path of a file of producer settings, or empty. */
    record KafkaTopic(String servers, String name, String properties) {
        Properties readProperties() {
            Properties read = new Properties();
            if (!properties.isEmpty()) {
                try {
                    read.load(new StringReader(
                            InputFile.text(Path.of(properties), MAX_FILE_BYTES).replaceFirst("^\uFEFF", "")));
                } catch (NoSuchFileException e) {
                    throw Refusal.badInput("There is no file " + properties + " (events.kafka-properties).");
                } catch (CharacterCodingException e) {
                    throw Refusal.badInput(
                            properties + " is not UTF-8 text. Save it as UTF-8 (events.kafka-properties).");
                } catch (IOException | IllegalArgumentException e) {
                    throw Refusal.badInput(
                            "Cannot read " + properties + " (events.kafka-properties): " + e.getMessage());
                }
            }
            return read;
        }
    }

    static EventOptions read(SettingValues values) {
        Set<EventType> types = words(values, "events.types").stream()
                .map(word -> WireEnum.parse(EventType.class, word.toLowerCase(Locale.ROOT))
                        .orElseThrow(() -> values.impossible(
                                "events.types", "a list of presence, message, rider, zone, location and resync")))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(EventType.class)));
        values.check(
                "events.types",
                types,
                !types.isEmpty() && (types.contains(EventType.PRESENCE) || !types.contains(EventType.RESYNC)),
                "one or more types, with presence if it has resync");
        List<String> servers = words(values, "events.kafka");
        values.check(
                "events.kafka",
                servers,
                servers.stream().allMatch(server -> server.matches("(\\w+://)?[^/@]+:\\d{1,5}")),
                "HOST:PORT, or several with commas between");
        String topic = values.text("events.topic");
        values.check(
                "events.topic",
                topic,
                topic.matches("(?!\\.{1,2}$)[A-Za-z0-9._-]{1,249}"),
                "a Kafka topic: up to 249 letters, digits, dots, dashes and underscores");
        return new EventOptions(
                new EventSettings(types, values.number("events.queue", 1, 10_000_000)),
                servers.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new KafkaTopic(
                                String.join(",", servers), topic, values.text("events.kafka-properties"))),
                !servers.isEmpty() || !values.text("events.webhook").isEmpty());
    }

    /** A list in a settings file arrives in brackets. Those around an IPv6 address stay. */
    private static List<String> words(SettingValues values, String key) {
        return BETWEEN_WORDS
                .splitAsStream(values.text(key).replaceFirst("^\\[(.*)]$", "$1"))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
