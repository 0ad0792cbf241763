package dev.muster.core.report;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Hashes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A node's accounts, in a form that adds up across nodes although a user may have devices on several. The counts are
 * exact. The hashes are of every account whose hash starts with {@code level} zero bits, so all nodes sample the same
 * users, and the overlap of their samples shows the overlap of their accounts. At level 0 the totals are exact.
 *
 * @param onlineHashes four bytes each, in Base64
 */
public record AccountSample(long online, long away, int level, String onlineHashes, String awayHashes) {
    private static final int MAX_HASHES = 2_048;

    /** The fleet's sample is thinned to this, which bounds the work of a sum. */
    private static final int MAX_SUMMED = 65_536;

    /**
     * Accounts over the whole fleet.
     *
     * @param margin how far either count may be off, 19 times in 20; 0 if they are exact
     */
    public record Sum(long online, long away, long margin) {
        public boolean estimated() {
            return margin > 0;
        }
    }

    static AccountSample of(Map<UserId, State> accounts) {
        int[] online = hashes(accounts, State.ONLINE);
        int[] away = hashes(accounts, State.AWAY);
        int level = 0;
        while (accounts.size() >> level > MAX_HASHES) {
            level++;
        }
        return new AccountSample(online.length, away.length, level, pack(online, level), pack(away, level));
    }

    public static Sum sum(List<AccountSample> nodes) {
        long counted = nodes.stream().mapToLong(node -> node.online + node.away).sum();
        int level = nodes.stream().mapToInt(AccountSample::level).max().orElse(0);
        while (counted >> level > MAX_SUMMED) {
            level++;
        }
        int[] online = unpack(nodes, AccountSample::onlineHashes, level);
        int[] away = unpack(nodes, AccountSample::awayHashes, level);
        int[] all = IntStream.concat(Arrays.stream(online), Arrays.stream(away))
                .sorted()
                .toArray();
        double onlineAnywhere = accounts(online, level);
        long countedOnline = nodes.stream().mapToLong(AccountSample::online).sum();
        return nodes.size() == 1
                ? new Sum(countedOnline, counted - countedOnline, 0)
                : new Sum(
                        scale(countedOnline, onlineAnywhere, online.length),
                        scale(counted - countedOnline, accounts(all, level) - onlineAnywhere, away.length),
                        level == 0 ? 0 : margin(all, level));
    }

    /** How many accounts have these sorted hashes. In a fleet of millions, some share one by chance. */
    private static double accounts(int[] hashes, int level) {
        long distinct = IntStream.range(0, hashes.length)
                .filter(i -> i == 0 || hashes[i] != hashes[i - 1])
                .count();
        double possible = Math.pow(2, Integer.SIZE - level);
        return level == 0 ? distinct : -possible * Math.log1p(-distinct / possible);
    }

    /**
     * The counts are exact but for the overlap, which is estimated from the sampled accounts that appear more than once. One
     * more is assumed, since a sample that shows no overlap does not prove that there is none.
     */
    private static long margin(int[] hashes, int level) {
        double variance = 1;
        for (int first = 0, end = 0; first < hashes.length; first = end) {
            while (end < hashes.length && hashes[end] == hashes[first]) {
                end++;
            }
            variance += Math.pow(end - first - 1, 2);
        }
        return Math.round(2 * Math.sqrt(variance) * Math.pow(2, level));
    }

    private static long scale(long counted, double distinct, long sampled) {
        return sampled == 0 ? counted : Math.round(counted * Math.min(1, distinct / sampled));
    }

    private static int[] hashes(Map<UserId, State> accounts, State state) {
        return accounts.entrySet().stream()
                .filter(account -> account.getValue() == state)
                .mapToInt(account -> (int) Hashes.of(account.getKey().value()))
                .toArray();
    }

    private static String pack(int[] hashes, int level) {
        int[] kept =
                Arrays.stream(hashes).filter(hash -> isSampled(hash, level)).toArray();
        ByteBuffer bytes = ByteBuffer.allocate(kept.length * Integer.BYTES);
        bytes.asIntBuffer().put(kept);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    /** Sorted. */
    private static int[] unpack(List<AccountSample> nodes, Function<AccountSample, String> part, int level) {
        return nodes.stream()
                .map(node -> ByteBuffer.wrap(Base64.getDecoder().decode(part.apply(node)))
                        .asIntBuffer())
                .flatMapToInt(hashes -> IntStream.range(0, hashes.limit()).map(hashes::get))
                .filter(hash -> isSampled(hash, level))
                .sorted()
                .toArray();
    }

    private static boolean isSampled(int hash, int level) {
        return Integer.numberOfLeadingZeros(hash) >= level;
    }
}
