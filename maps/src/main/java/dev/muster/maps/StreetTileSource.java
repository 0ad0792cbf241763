package dev.muster.maps;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Fetches street tiles from an XYZ tile server, and caches them on disk. It may be used from any thread. */
public final class StreetTileSource extends TileSource {
    private static final Duration FRESH_FOR = Duration.ofDays(7);

    private static final int MAX_ZOOM = 19;
    private static final int MAX_FILES = 5_000;
    private static final int MAX_TILE_BYTES = 4 << 20;
    private static final int TRIM_EVERY = 100;
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final String template;
    private final String credit;
    private final Path folder;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private final AtomicInteger written = new AtomicInteger();

    public StreetTileSource(String address, String credit, Path cache) {
        template = address.strip().replace("{Z}", "{z}").replace("{X}", "{x}").replace("{Y}", "{y}");
        this.credit = credit.strip();
        folder = cache;
        try {
            if (!Stream.of("{z}", "{x}", "{y}").allMatch(template::contains)) {
                throw new IllegalArgumentException();
            }
            HttpRequest.newBuilder(uri(Tile.xyz(0, 0, 0))).build();
        } catch (IllegalArgumentException e) {
            throw new BadMapInput(
                    "A tile address is http or https with {z}, {x} and {y} and no other braces, such as https://tiles.example.org/{z}/{x}/{y}.png.");
        }
        if (this.credit.isEmpty()) {
            throw new BadMapInput("Give the credit that the tiles' makers ask for. It is shown on the map.");
        }
    }

    /** Tests the address by fetching the tile of the whole world. The future fails with the reason if there is none. */
    public CompletableFuture<Void> check() {
        return fetch(Tile.xyz(0, 0, 0)).thenRun(() -> {});
    }

    @Override
    public String credit() {
        return credit;
    }

    @Override
    Optional<Integer> levelFor(int zoom) {
        return Optional.of(Math.min(zoom, MAX_ZOOM));
    }

    @Override
    CompletableFuture<Optional<byte[]>> fetch(Tile tile) {
        // A tile's address may contain an API key, so its file is named by a hash.
        Path file = folder.resolve(
                UUID.nameUUIDFromBytes(uri(tile).toString().getBytes(UTF_8)).toString());
        return CompletableFuture.supplyAsync(() -> readFromDisk(file))
                .thenCompose(kept -> kept.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> download(tile).thenApplyAsync(picture -> saveToDisk(file, picture))))
                .thenApply(Optional::of);
    }

    private CompletableFuture<byte[]> download(Tile tile) {
        URI uri = uri(tile);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("User-Agent", "Muster console")
                .build();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> sent =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> {
                    chunk.ifPresent(body::writeBytes);
                    if (body.size() > MAX_TILE_BYTES) {
                        throw new IllegalStateException("The tile is too large.");
                    }
                }));
        // A request's own timeout would end with the headers, and leave a body that stalls to wait for ever.
        return sent.copy().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).handle((response, failure) -> {
            sent.cancel(true);
            if (body.size() > MAX_TILE_BYTES) {
                throw new BadMapInput("The tile server " + uri.getHost() + " sent a tile of over 4 MiB.");
            } else if (failure != null) {
                throw new BadMapInput("The tile server " + uri.getHost() + " cannot be reached.");
            } else if (response.statusCode() != 200) {
                throw new BadMapInput("The tile server " + uri.getHost() + " answered " + response.statusCode() + ".");
            } else if (!response.headers().firstValue("Content-Type").orElse("").matches("image/(png|jpe?g).*")) {
                throw new BadMapInput("The tile server " + uri.getHost() + " sent no PNG or JPEG picture.");
            }
            return body.toByteArray();
        });
    }

    private static Optional<byte[]> readFromDisk(Path file) {
        try {
            return Files.getLastModifiedTime(file).toInstant().plus(FRESH_FOR).isAfter(Instant.now())
                    ? Optional.of(Files.readAllBytes(file))
                    : Optional.empty();
        } catch (IOException notCached) {
            return Optional.empty();
        }
    }

    private byte[] saveToDisk(Path file, byte[] picture) {
        try {
            Files.move(
                    Files.write(Files.createTempFile(Files.createDirectories(folder), "tile", null), picture),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
            if (written.getAndIncrement() % TRIM_EVERY == 0) {
                trim();
            }
        } catch (IOException e) {
            throw new BadMapInput("Cannot keep tiles in " + folder + ".");
        }
        return picture;
    }

    private void trim() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            files.map(file -> Map.entry(file.toFile(), file.toFile().lastModified()))
                    .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
                    .skip(MAX_FILES)
                    .forEach(oldest -> oldest.getKey().delete());
        }
    }

    private URI uri(Tile tile) {
        return URI.create(template.replace("{z}", "" + tile.zoom())
                .replace("{x}", "" + tile.column())
                .replace("{y}", "" + tile.row()));
    }
}
