package dev.muster.core.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Position;
import dev.muster.core.riders.PhoneReport;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads each form that a tracking app sends. Expected times are milliseconds after 1800000000, which is {@link #T}. */
class PhoneReportsTest {
    private static final Instant T = Instant.parse("2027-01-15T08:00:00Z");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        fix | {"_type":"location","lat":38.72,"lon":-9.14,"tst":1800000000,"acc":12,"tid":"ab"} | fix=0 38.72,-9.14 acc=12.0
        ping | {"_type":"location","t":"p","lat":38.72,"lon":-9.14,"tst":1800000000,"created_at":1800000009} | created=9000 heartbeat fix=0 38.72,-9.14
        ping with one time | {"_type":"location","t":"p","lat":1,"lon":2,"tst":1800000000} | heartbeat fix=0 1.0,2.0
        timer | {"_type":"location","t":"t","lat":1,"lon":2,"tst":1800000000} | fix=0 1.0,2.0
        numbers as text | {"_type":"location","lat":"1.5","lon":"2","tst":"1800000000","acc":"3.5"} | fix=0 1.5,2.0 acc=3.5
        fraction of a second | {"_type":"location","lat":1,"lon":2,"tst":1800000000.25} | fix=250 1.0,2.0
        nulls | {"_type":"location","lat":1,"lon":2,"tst":null,"acc":null,"created_at":null} | 1.0,2.0
        unknown accuracy | {"_type":"location","lat":1,"lon":2,"acc":0} | 1.0,2.0
        no position | {"_type":"location","tst":1800000000} | fix=0
        no lock | {"_type":"location","lat":0,"lon":-0.0} | 0.0,-0.0 unlocked
        bad created_at | {"_type":"location","lat":1,"lon":2,"tst":1800000000,"created_at":"x"} | fix=0 1.0,2.0
        bad tst with created_at | {"_type":"location","lat":1,"lon":2,"tst":"x","created_at":1800000000} | created=0 1.0,2.0
        bad tst | {"_type":"location","lat":1,"lon":2,"tst":"x"} | bad-time
        batch | [{"_type":"location","tst":1800000002},7,{"_type":"card"},{"_type":"location","tst":1800000001}] | fix=2000; unreadable; fix=1000
        encrypted | {"_type":"encrypted","data":"AAAA"} | encrypted
        transition | {"_type":"transition","event":"enter","lat":1,"lon":2,"tst":1800000000} | ''
        other messages | [{"_type":"waypoint","lat":1,"lon":2},{"_type":"waypoints"},{"_type":"lwt"},{"_type":"status"}] | ''
        empty body | '' | ''
        empty batch | [] | ''
        no type | {"lat":1,"lon":2} | unreadable
        cut short | {"_type":"location","lat":1 | unreadable
        """)
    void ownTracksMessageIsRead(String form, String body, String expected) {
        assertThat(describe(OwnTracksReports.read(request("", body)))).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        OsmAnd | lat=38.72&lon=-9.14&timestamp=1800000000123&hdop=4.5&altitude=20.0&speed=0.0 | fix=123 38.72,-9.14 acc=4.5
        Traccar Client | id=7&timestamp=1800000000&lat=1.5&lon=2.5&bearing=0.0&accuracy=8.0&batt=80.0 | fix=0 1.5,2.5 acc=8.0
        Traccar Client with no fix | id=7&timestamp=1800000000&batt=80&charge=false | fix=0
        only an id | id=7 | alive
        GPSLogger's %ALL | lat=1.5&lon=2.5&desc=&acc=9.0&timestamp=1800000000&time=2027-01-15T08%3A00%3A00.000Z&hdop=0.8& | fix=0 1.5,2.5 acc=9.0
        exponent | lat=5.0E-4&lon=2 | 5.0E-4,2.0
        decimal commas | lat=38,72&lon=-9,14&accuracy=4,5 | 38.72,-9.14 acc=4.5
        pair | location=38.72,-9.14 | 38.72,-9.14
        pair with a space | location=38.72,%20-9.14 | 38.72,-9.14
        pair with an altitude | location=38.72,-9.14,20 | 38.72,-9.14
        pair with decimal commas | location=38,72,-9,14 | 38.72,-9.14
        ambiguous pair | location=38,72,9 | alive
        pair beside lat and lon | location=3,4&lat=1&lon=2 | 1.0,2.0
        not valid | lat=1&lon=2&valid=false | 1.0,2.0 unlocked
        not valid, as a digit | lat=1&lon=2&valid=0 | 1.0,2.0 unlocked
        valid | lat=1&lon=2&valid=1 | 1.0,2.0
        origin | lat=0.0&lon=0.0&valid=true | 0.0,0.0 unlocked
        equator | lat=0&lon=2 | 0.0,2.0
        out of range | lat=95&lon=2&timestamp=1800000000 | fix=0
        not a number | lat=NaN&lon=2&accuracy=Infinity | alive
        half a position | lon=2 | alive
        heartbeat | lat=1&lon=2&timestamp=1800000000&heartbeat=true | heartbeat fix=0 1.0,2.0
        own time | timestamp=1800000000&created_at=1800000005 | created=5000 fix=0
        bare % | lat=38.72&lon=-9.14&altitude=ALT%speed=0.0 | 38.72,-9.14
        GPSLogger's placeholders | lat=1&lon=2&timestamp=%TIMESTAMP&accuracy=%ACC | 1.0,2.0
        OsmAnd's placeholders | lat=1&lon=2&timestamp={2}&hdop={3} | 1.0,2.0
        nothing known | colour=red | unreadable
        nothing | '' | ''
        """)
    void osmAndFieldsAreReadFromAQueryOrAForm(String form, String fields, String expected) {
        assertThat(describe(OsmAndReports.read(request("token=x&" + fields, ""))))
                .isEqualTo(expected);
        assertThat(describe(OsmAndReports.read(request("token=x", fields + "\n"))))
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        1800000000 | fix=0
        1800000000.5 | fix=500
        1800000000500 | fix=500
        2027-01-15T08:00:00Z | fix=0
        2027-01-15t08:00z | fix=0
        2027-01-15T08:00:00.250Z | fix=250
        2027-01-15T09:00:00%2B01:00 | fix=0
        2027-01-15T09:00:00+01:00 | fix=0
        2027-01-15T13:30:00%2B0530 | fix=0
        2027-01-15T05:00:00-03 | fix=0
        2027-01-15T08:00:00 | fix=0
        2027-01-15+08:00:00 | fix=0
        2027-01-15%2008:00:00.250 | fix=250
        2027-01-15%2B08:00:00 | fix=0
        2027-01-15+09:00:00+%2B0100 | fix=0
        2027-01-15+09:00:00++0100 | fix=0
        2027-01-15+05:00:00+-0300 | fix=0
        2027-02-30T08:00:00Z | bad-time
        2027-01-15 | bad-time
        15/01/2027+08:00 | bad-time
        -9e99 | bad-time
        """)
    void timestampIsRead(String timestamp, String expected) {
        assertThat(describe(OsmAndReports.read(request("timestamp=" + timestamp, ""))))
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        template | {"device_id":"7","location":{"timestamp":"2027-01-15T08:00:00.100Z","coords":{"latitude":1.5,"longitude":2.5,"accuracy":6,"speed":-1},"is_moving":false,"event":"","extras":{},"_":"&id=7&lat=1.5&lon=2.5&"}} | fix=100 1.5,2.5 acc=6.0
        unknown accuracy | {"location":{"coords":{"latitude":1,"longitude":2,"accuracy":-1}}} | 1.0,2.0
        heartbeat in a template | {"location":{"timestamp":1800000000,"extras":{},"heartbeat":true}} | heartbeat fix=0
        heartbeat as an extra | {"location":{"timestamp":1800000000,"extras":{"heartbeat":true}}} | heartbeat fix=0
        heartbeat as an event | {"location":{"timestamp":1800000000,"event":"heartbeat"}} | heartbeat fix=0
        heartbeat as a flag | {"location":{"timestamp":1800000000,"is_heartbeat":true}} | heartbeat fix=0
        heartbeat with a bad time | {"location":{"timestamp":"x","heartbeat":true}} | heartbeat
        no heartbeat | {"location":{"timestamp":1800000000,"heartbeat":false,"event":"motionchange"}} | fix=0
        own time | {"location":{"timestamp":1800000000,"recorded_at":"2027-01-15T08:00:07Z"}} | created=7000 fix=0
        batch | {"location":[{"timestamp":1800000002},{"timestamp":"x"},null,{"timestamp":1800000001}]} | fix=2000; bad-time; unreadable; fix=1000
        empty batch | {"location":[]} | ''
        location at the root | {"timestamp":1800000000,"coords":{"latitude":1,"longitude":2}} | fix=0 1.0,2.0
        batch at the root | [{"timestamp":1800000000},{"timestamp":1800000001}] | fix=0; fix=1000
        GPSLogger | {"lat":"1.5","lon":2.5,"timestamp":"2027-01-15T08:00:00.000Z","acc":3} | fix=0 1.5,2.5 acc=3.0
        location that is a number | {"location":7} | unreadable
        empty location | {"location":{}} | unreadable
        cut short | {"location":{ | unreadable
        """)
    void osmAndJsonIsRead(String form, String body, String expected) {
        assertThat(describe(OsmAndReports.read(request("token=x", body)))).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', textBlock = """
        lat=1&lon=2 | lat=3 | 3.0,2.0
        lat=1&lon=2 | {} | 1.0,2.0
        lat=1&lon=2 | [] | 1.0,2.0
        lat=1&lon=2 | { | 1.0,2.0
        id=7 | {"location":{"coords":{"latitude":3,"longitude":4}}} | 3.0,4.0
        id=7 | {"location":[{"coords":{"latitude":3,"longitude":4}}]} | 3.0,4.0
        """)
    void bodyComesBeforeTheQuery(String query, String body, String expected) {
        assertThat(describe(OsmAndReports.read(request(query, body)))).isEqualTo(expected);
    }

    @Test
    void coordinatesAreNotPrinted() {
        RawReport raw = new RawReport("", false, "", "38.72", "-9.14", "", true);

        assertThat(raw + " " + raw.parse()).doesNotContain("38.72", "9.14");
    }

    private static ApiRequest request(String query, String body) {
        Map<String, String> fields = new HashMap<>();
        LenientForm.decode(query).forEach((name, values) -> fields.put(name, values.get(0)));
        return new ApiRequest(null, Map.of(), fields, body);
    }

    private static String describe(List<Parsed> messages) {
        return messages.stream()
                .map(parsed -> parsed instanceof Parsed.Report read
                        ? describe(read.report())
                        : ((Parsed.Dropped) parsed).reason().word())
                .collect(joining("; "));
    }

    private static String describe(PhoneReport report) {
        StringJoiner words = new StringJoiner(" ").setEmptyValue("alive");
        if (report.createdAt() != null) {
            words.add("created=" + Duration.between(T, report.createdAt()).toMillis());
        }
        if (report.heartbeat()) {
            words.add("heartbeat");
        }
        if (report.fixAt() != null) {
            words.add("fix=" + Duration.between(T, report.fixAt()).toMillis());
        }
        Position position = report.position();
        if (position != null) {
            words.add(position.latitude() + "," + position.longitude());
        }
        if (report.accuracy() != null) {
            words.add("acc=" + report.accuracy());
        }
        if (!report.locked()) {
            words.add("unlocked");
        }
        return words.toString();
    }
}
