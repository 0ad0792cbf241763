package dev.muster.core.api;

import dev.muster.core.ops.RiderQueries;

/** A path or query parameter, as the OpenAPI document describes it. {@code type} is a JSON Schema type. */
record Parameter(String name, String type, String meaning, boolean required) {
    static final Parameter FROM = text("from", "The start, in ISO 8601 with an offset");
    static final Parameter TO = text("to", "The end, in ISO 8601 with an offset");
    static final Parameter FIRST_DAY = text("from", RiderQueries.FIRST_DAY);
    static final Parameter LAST_DAY = text("to", RiderQueries.LAST_DAY);
    static final Parameter LIMIT = whole("limit", "The most to give");
    static final Parameter CURSOR = text("cursor", "The next of the page before");
    static final Parameter LATITUDE = new Parameter("latitude", "number", "In degrees", true);
    static final Parameter LONGITUDE = new Parameter("longitude", "number", "In degrees", true);
    static final Parameter TAGS = text("tags", RiderQueries.TAGS);
    static final Parameter REASON = text("reason", "Why, for the audit log");

    static Parameter text(String name, String meaning) {
        return new Parameter(name, "string", meaning, false);
    }

    static Parameter flag(String name, String meaning) {
        return new Parameter(name, "boolean", meaning, false);
    }

    static Parameter whole(String name, String meaning) {
        return new Parameter(name, "integer", meaning, false);
    }

    static Parameter decimal(String name, String meaning) {
        return new Parameter(name, "number", meaning, false);
    }
}
