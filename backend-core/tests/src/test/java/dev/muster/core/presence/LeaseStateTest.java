package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row is what happens after a hello, where {@code +5} lets 5 s pass. Heartbeats are asked every 30 s, a lease is 60 s, and the grace 10 s. */
class LeaseStateTest {
    private static final PresenceSettings SETTINGS =
            new PresenceSettings(ofSeconds(30), ofSeconds(60), ofSeconds(10), Duration.ZERO, false, 1, 1);

    private long seconds;
    private final Clock clock = new Clock() {
        @Override
        public Instant now() {
            return Instant.ofEpochSecond(seconds);
        }

        @Override
        public long nanos() {
            return ofSeconds(seconds).toNanos();
        }
    };

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # events                            | phase     | state  | left | seen | write   | its cause | expires as
            +0                                  | TAKING    | ONLINE | 60   | 0    | TAKE    | CONNECTED | EXPIRED
            +70                                 | TAKING    | ONLINE | 0    | 0    | TAKE    | CONNECTED | EXPIRED
            +5 heartbeat away broke drained bye | TAKING    | ONLINE | 55   | 0    | TAKE    | CONNECTED | EXPIRED
            open                                | OPEN      | ONLINE | 60   | 0    | RENEW   |           | EXPIRED
            open +25 heartbeat +5               | OPEN      | ONLINE | 55   | 25   | RENEW   |           | EXPIRED
            open +60                            | OPEN      | ONLINE | 0    | 0    | NONE    |           | EXPIRED
            open +60 lost                       | OPEN      | ONLINE | 0    | 0    | NONE    | RESTORED  | EXPIRED
            open online                         | OPEN      | ONLINE | 60   | 0    | RENEW   |           | EXPIRED
            open away                           | OPEN      | AWAY   | 60   | 0    | CHANGE  | CHANGED   | EXPIRED
            open away online                    | OPEN      | ONLINE | 60   | 0    | CHANGE  | CHANGED   | EXPIRED
            open away written                   | OPEN      | AWAY   | 60   | 0    | RENEW   |           | EXPIRED
            open away failed                    | OPEN      | AWAY   | 60   | 0    | TAKE    | CHANGED   | EXPIRED
            open failed                         | OPEN      | ONLINE | 60   | 0    | TAKE    | RESTORED  | EXPIRED
            open lost                           | OPEN      | ONLINE | 60   | 0    | TAKE    | RESTORED  | EXPIRED
            open lost away                      | OPEN      | AWAY   | 60   | 0    | TAKE    | CHANGED   | EXPIRED
            open +5 broke                       | LINGERING | ONLINE | 10   | 0    | SHORTEN |           | GRACE_ENDED
            open +55 broke                      | LINGERING | ONLINE | 5    | 0    | SHORTEN |           | GRACE_ENDED
            open broke +5 heartbeat away bye    | LINGERING | ONLINE | 5    | 0    | SHORTEN |           | GRACE_ENDED
            open broke drained taken            | LINGERING | ONLINE | 10   | 0    | SHORTEN |           | GRACE_ENDED
            open broke lost                     | LINGERING | ONLINE | 10   | 0    | TAKE    | RESTORED  | GRACE_ENDED
            open +20 drained                    | LINGERING | ONLINE | 60   | 0    | TAKE    | DRAINED   | EXPIRED
            open away drained                   | LINGERING | AWAY   | 60   | 0    | TAKE    | DRAINED   | EXPIRED
            open drained failed lost            | LINGERING | ONLINE | 60   | 0    | TAKE    | DRAINED   | EXPIRED
            open drained written broke          | LINGERING | ONLINE | 60   | 0    | SHORTEN |           | EXPIRED
            open +7 bye ended                   | ENDED     | ONLINE | 53   | 7    | NONE    |           | EXPIRED
            open ended +5 heartbeat away taken  | ENDED     | ONLINE | 55   | 0    | NONE    |           | EXPIRED
            """)
    void eventsLeadToAStateAndItsNextWrite(
            String events,
            LeaseState.Phase phase,
            State state,
            long left,
            long seen,
            LeaseState.Write write,
            Cause cause,
            Cause expiresAs) {
        LeaseState lease = after(events);

        assertThat(lease.phase()).isEqualTo(phase);
        assertThat(lease.state()).isEqualTo(state);
        assertThat(lease.left(clock)).hasSeconds(left);
        assertThat(lease.heardAt()).isEqualTo(Instant.ofEpochSecond(seen));
        assertThat(lease.nextWrite(clock)).isEqualTo(write);
        assertThat(lease.nextCause()).isEqualTo(cause);
        assertThat(lease.expiresAs()).isEqualTo(expiresAs);
    }

    /** A heartbeat is late after 40 s, which leaves 20 s of slack. */
    @ParameterizedTest(name = "{0}, {1} s late")
    @CsvSource(delimiter = '|', textBlock = """
            # events               | late | action
            open                   | 0    | Wait[time=PT40S]
            open +30 heartbeat +10 | 0    | Wait[time=PT30S]
            open +40               | 0    | PingAndWait[time=PT10.001S]
            open +55               | 0    | PingAndWait[time=PT5S]
            open +60               | 0    | Expire[]
            open +70               | 10   | Expire[]
            open +71               | 11   | PingAndWait[time=PT1S]
            open broke +10         | 0    | Expire[]
            open broke +40         | 30   | Expire[]
            """)
    void timerWaitsPingsOrExpires(String events, long late, String action) {
        assertThat(after(events).onTimer(ofSeconds(late).toNanos(), clock, SETTINGS))
                .hasToString(action);
    }

    private LeaseState after(String events) {
        LeaseState lease = LeaseState.hello(State.ONLINE, clock, SETTINGS);
        for (String event : events.split(" +", -1)) {
            lease = switch (event) {
                case "open" -> lease.writeBegun().taken();
                case "taken" -> lease.taken();
                case "heartbeat" -> lease.heartbeat(clock, SETTINGS);
                case "away" -> lease.changedTo(State.AWAY);
                case "online" -> lease.changedTo(State.ONLINE);
                case "bye" -> lease.goodbye(clock);
                case "broke" -> lease.socketBroke(clock, SETTINGS);
                case "drained" -> lease.drained(clock, SETTINGS);
                case "lost" -> lease.markedForRetake();
                case "written" -> lease.writeBegun();
                case "failed" -> lease.writeBegun().writeFailed(lease.nextCause());
                case "ended" -> lease.ended();
                default -> {
                    seconds += Long.parseLong(event);
                    yield lease;
                }
            };
        }
        return lease;
    }
}
