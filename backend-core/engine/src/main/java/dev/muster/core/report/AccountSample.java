package dev.muster.core.report;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Hashes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** Accounts over the whole fleet. */
    public record Sum(long online, long away, boolean estimated) {}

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
        int level = nodes.stream().mapToInt(AccountSample::level).max().orElse(0);
        List<Integer> online = unpack(nodes, AccountSample::onlineHashes, level);
        List<Integer> away = unpack(nodes, AccountSample::awayHashes, level);
        Set<Integer> onlineAnywhere = new HashSet<>(online);
        long onlyAway = away.stream()
                .distinct()
                .filter(hash -> !onlineAnywhere.contains(hash))
                .count();
        return new Sum(
                scale(nodes.stream().mapToLong(AccountSample::online).sum(), onlineAnywhere.size(), online.size()),
                scale(nodes.stream().mapToLong(AccountSample::away).sum(), onlyAway, away.size()),
                level > 0 && nodes.size() > 1);
    }

    private static long scale(long counted, long distinct, long sampled) {
        return sampled == 0 ? counted : Math.round((double) counted * distinct / sampled);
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

    private static List<Integer> unpack(List<AccountSample> nodes, Function<AccountSample, String> part, int level) {
        return nodes.stream()
                .map(node -> ByteBuffer.wrap(Base64.getDecoder().decode(part.apply(node)))
                        .asIntBuffer())
                .flatMap(hashes -> IntStream.range(0, hashes.limit()).mapToObj(hashes::get))
                .filter(hash -> isSampled(hash, level))
                .toList();
    }

    private static boolean isSampled(int hash, int level) {
        return Integer.numberOfLeadingZeros(hash) >= level;
    }
}
