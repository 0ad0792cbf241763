package dev.muster.core.node;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file {@code node-N.json} in a data folder, through which commands find a running node. It is empty while the node
 * starts, and then holds a {@link NodeAddress}.
 *
 * <p>A killed node leaves its file behind, and another program may then take its port. So the node also locks byte N of
 * the folder's lock file, and the file counts only while that byte is locked. The folder's own lock would not prove
 * enough: an import, or a node of a release that writes no such file, may hold it beside a stale file.
 */
public final class AddressFile {
    private static final Logger LOG = LoggerFactory.getLogger(AddressFile.class);
    private static final Pattern NAME = Pattern.compile("node-(\\d{1,18})\\.json");

    /** Above every byte that {@link DataFolder#lock} uses. */
    private static final long FIRST_BYTE = 1L << 32;

    private static final long END_BYTE = 1L << 48;

    private final DataFolder folder;
    private final long lockedByte;

    private AddressFile(DataFolder folder, long lockedByte) {
        this.folder = folder;
        this.lockedByte = lockedByte;
    }

    /** Returns the files of the nodes that are starting or running on a folder. */
    public static List<AddressFile> ofRunningNodes(DataFolder folder) {
        return all(folder).stream().filter(AddressFile::isNodeRunning).toList();
    }

    /** Creates an empty file for a node that is starting, and deletes the files that killed nodes left. */
    static Owner create(DataFolder folder) {
        AddressFile file = new AddressFile(folder, new SecureRandom().nextLong(FIRST_BYTE, END_BYTE));
        try {
            Files.createDirectories(folder.path());
            for (AddressFile other : all(folder)) {
                if (!other.isNodeRunning()) {
                    other.delete();
                }
            }
            // The lock comes first, so that a node starting beside this one never takes the new file for a stale one.
            FolderLock lock = FolderLock.tryTake(folder.lockFile(), file.lockedByte, 1, false)
                    .orElseThrow(() -> new IOException("another program has locked " + folder.lockFile()));
            try {
                Files.createFile(file.path());
            } catch (IOException e) {
                lock.close();
                throw e;
            }
            return new Owner(file, lock);
        } catch (IOException e) {
            throw folder.cannotUse(e);
        }
    }

    /** Returns false from just before the node gives up its API port, or from the moment that it is killed. */
    public boolean isNodeRunning() {
        try {
            return FolderLock.isHeld(folder.lockFile(), lockedByte);
        } catch (IOException e) {
            throw folder.cannotUse(e);
        }
    }

    /** Returns nothing if the node is still starting, or has just stopped. */
    public Optional<NodeAddress> read() {
        try {
            String text = Files.readString(path());
            return text.isEmpty() ? Optional.empty() : Optional.of(Json.read(text, NodeAddress.class));
        } catch (NoSuchFileException stopped) {
            return Optional.empty();
        } catch (IOException e) {
            throw folder.cannotUse(e);
        } catch (Refusal damaged) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "Cannot read the running node's address from " + path() + ". " + damaged.getMessage()
                            + " Restart the node, or reach it with --url.");
        }
    }

    private static List<AddressFile> all(DataFolder folder) {
        if (!Files.isDirectory(folder.path())) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder.path())) {
            return files.sorted()
                    .map(file -> NAME.matcher(String.valueOf(file.getFileName())))
                    .filter(name -> name.matches())
                    .map(name -> new AddressFile(folder, Long.parseLong(name.group(1))))
                    .toList();
        } catch (IOException e) {
            throw folder.cannotUse(e);
        }
    }

    private Path path() {
        return folder.path().resolve("node-" + lockedByte + ".json");
    }

    private Path draft() {
        return folder.path().resolve("node-" + lockedByte + ".draft");
    }

    private void delete() throws IOException {
        Files.deleteIfExists(draft());
        Files.deleteIfExists(path());
    }

    /** A node's hold on its own file. Closing it deletes the file, and may be repeated. */
    record Owner(AddressFile file, FolderLock lock) implements Closeable {
        /** Fills the file in one step. A failure is only logged, because the node can serve its clients without the file. */
        void publish(NodeAddress address) {
            try {
                Files.move(
                        Files.writeString(file.draft(), Json.write(address)),
                        file.path(),
                        StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                LOG.warn("Cannot write {}, so commands need --url to reach this node: {}", file.path(), e.toString());
            }
        }

        @Override
        public void close() throws IOException {
            lock.close();
            file.delete();
        }
    }
}
