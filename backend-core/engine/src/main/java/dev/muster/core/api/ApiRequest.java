package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.Identity;
import dev.muster.core.model.Author;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import dev.muster.core.text.Timestamps;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request that has passed its endpoint's access check.
 *
 * @param caller null at an endpoint that is open to anyone
 */
public record ApiRequest(@Nullable Identity caller, Map<String, String> path, Map<String, String> query, String body) {
    String path(String name) {
        return requireNonNull(path.get(name));
    }

    UserId user() {
        return new UserId(path("id"));
    }

    /** The user who is asking. Null for a role, to which no privacy rule applies. */
    @Nullable
    UserId viewer() {
        return caller instanceof Identity.User user ? user.id() : null;
    }

    /** The caller, at an endpoint that only roles may call. */
    Identity.Staff staff() {
        return (Identity.Staff) requireNonNull(caller);
    }

    /** Who is asking, and their {@code ?reason=}, for the audit log. */
    Author author() {
        return new Author(staff().name(), query.getOrDefault(Parameter.REASON.name(), ""));
    }

    /** A time in the query. An offset's plus that was not percent-encoded arrives as a space. */
    Instant time(String name, Instant ifAbsent) {
        String text = query.get(name);
        return text == null ? ifAbsent : Timestamps.parse(text.replace(' ', '+'), name);
    }

    @Nullable
    LocalDate date(String name) {
        return query.containsKey(name) ? Timestamps.date(query.get(name), name) : null;
    }

    /** False if it is absent. */
    boolean flag(String name) {
        String text = query.getOrDefault(name, "false");
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw Refusal.badInput(name + " must be true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    Position position() {
        return new Position(decimal("latitude"), decimal("longitude"));
    }

    double decimal(String name) {
        return decimal(Json.required(query.get(name), name), name);
    }

    /** Checks the form first, because Java's own parser also takes NaN, hexadecimal and a trailing letter. */
    static double decimal(String text, String name) {
        if (!text.strip().matches("[-+]?\\d{1,20}(\\.\\d{0,40})?([eE][-+]?\\d{1,2})?")) {
            throw Refusal.badInput(name + " must be a number, such as 38.72.");
        }
        return Double.parseDouble(text);
    }

    /** For a number whose limit is a setting. The feature checks that limit, and names the setting when it refuses. */
    int number(String name, int ifAbsent) {
        return number(name, ifAbsent, 999_999_999);
    }

    int number(String name, int ifAbsent, int most) {
        String text = query.getOrDefault(name, Integer.toString(ifAbsent));
        int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (number < 1 || number > most) {
            throw Refusal.badInput(name + " must be a whole number from 1 to " + most + ".");
        }
        return number;
    }

    <T> T body(Class<T> type) {
        return Json.read(body, type);
    }

    /** Leaves out the body, which may hold coordinates. */
    @Override
    public String toString() {
        return "ApiRequest[hidden]";
    }
}
