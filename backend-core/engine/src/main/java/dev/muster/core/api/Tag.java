package dev.muster.core.api;

import dev.muster.core.model.WireEnum;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The groups into which the OpenAPI document sorts the endpoints. An endpoint is in the first whose pattern its path has. */
enum Tag implements WireEnum {
    OPERATIONS("^/v1/ops/", "What the console and the commands read and do"),
    THREADS("/threads", "Chat: threads, their members and their messages"),
    PRESENCE("/presence", "Who is online"),
    ROOMS("^/v1/rooms/", "Who is in a room"),
    LOCATIONS("/(sharing|location|nearby|history)$", "Sharing a position with friends"),
    RIDERS("^/v1/(riders|dispatch|track)/", "Riders' pings, active time and dispatch"),
    USERS("^/v1/", "Profiles, friendships and blocks"),
    NODE("^/", "Health, metrics and pages that need no token"),
    WEBHOOKS("^$", "What a node posts to your backend");

    private final String paths;
    private final String meaning;

    Tag(String paths, String meaning) {
        this.paths = paths;
        this.meaning = meaning;
    }

    static Tag of(String path) {
        return Arrays.stream(values())
                .filter(tag -> Pattern.compile(tag.paths).matcher(path).find())
                .findFirst()
                .orElseThrow();
    }

    String meaning() {
        return meaning;
    }
}
