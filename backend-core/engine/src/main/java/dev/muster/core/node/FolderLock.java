package dev.muster.core.node;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A lock on some bytes of a data folder's lock file.
 *
 * <p>On POSIX systems, closing any channel to a file drops every lock that the process holds on it. So the process shares
 * its channels to each file, whatever path leads there, and closes them only when it holds no lock on that file.
 */
final class FolderLock implements Closeable {
    /** By the file's identity. Locks belong to the process, so this must too. It also guards every open and close. */
    private static final Map<Object, OpenFile> OPEN = new HashMap<>();

    private final OpenFile file;
    private final FileLock lock;

    private FolderLock(OpenFile file, FileLock lock) {
        this.file = file;
        this.lock = lock;
    }

    /** Returns nothing if this process or another holds any of those bytes. Only an exclusive lock creates the file. */
    static Optional<FolderLock> tryTake(Path path, long start, long length, boolean shared) throws IOException {
        synchronized (OPEN) {
            if (!shared) {
                create(path);
            }
            Object identity = requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path.toRealPath());
            OpenFile file = OPEN.computeIfAbsent(identity, OpenFile::new);
            FileLock lock;
            try {
                lock = file.channel(path, shared).tryLock(start, length, shared);
            } catch (OverlappingFileLockException heldByThisProcess) {
                // The holder may be a copy of this class in another class loader, so the channel stays open.
                return Optional.empty();
            } catch (IOException e) {
                file.closeIfUnused();
                throw e;
            }
            if (lock == null) {
                file.closeIfUnused();
                return Optional.empty();
            }
            file.locks++;
            return Optional.of(new FolderLock(file, lock));
        }
    }

    /** Returns whether this process or another holds an exclusive lock on one byte. */
    static boolean isHeld(Path path, long position) throws IOException {
        // Within the monitor, so that no other thread mistakes this probe for the holder.
        synchronized (OPEN) {
            try {
                Optional<FolderLock> probe = tryTake(path, position, 1, true);
                if (probe.isPresent()) {
                    probe.get().close();
                }
                return probe.isEmpty();
            } catch (NoSuchFileException neverLocked) {
                return false;
            }
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (lock.isValid()) {
                lock.release();
                file.locks--;
                file.closeIfUnused();
            }
        }
    }

    private static void create(Path path) throws IOException {
        try {
            Files.createFile(path);
        } catch (FileAlreadyExistsException usedBefore) {
            // It was not opened, so no lock was dropped.
        }
    }

    private static final class OpenFile {
        private final Object identity;
        private final Map<StandardOpenOption, FileChannel> channels = new HashMap<>();
        private int locks;

        OpenFile(Object identity) {
            this.identity = identity;
        }

        FileChannel channel(Path path, boolean shared) throws IOException {
            StandardOpenOption mode = shared ? StandardOpenOption.READ : StandardOpenOption.WRITE;
            FileChannel channel = channels.get(mode);
            if (channel == null) {
                channel = FileChannel.open(path, mode);
                channels.put(mode, channel);
            }
            return channel;
        }

        void closeIfUnused() throws IOException {
            if (locks == 0) {
                OPEN.remove(identity);
                for (FileChannel channel : channels.values()) {
                    channel.close();
                }
            }
        }
    }
}
