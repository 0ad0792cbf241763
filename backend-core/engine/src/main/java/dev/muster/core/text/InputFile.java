package dev.muster.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a file that a user names. One whose name ends in {@code .gz} is decompressed, and limits count the result. */
public final class InputFile {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** The file holds more than its reader allows. */
    public static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1;

        TooLarge(long maxBytes) {
            super("it is over " + maxBytes + " bytes.");
        }
    }

    private InputFile() {}

    public static InputStream open(Path file) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            return isGzip(file) ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes;
        } catch (IOException e) {
            bytes.close();
            throw explained(e);
        }
    }

    public static byte[] bytes(Path file, int maxBytes) throws IOException {
        try (InputStream content = open(file)) {
            byte[] bytes = content.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new TooLarge(maxBytes);
            }
            return bytes;
        } catch (IOException e) {
            throw explained(e);
        }
    }

    /** Throws {@link CharacterCodingException} unless the file is UTF-8. */
    public static String text(Path file, int maxBytes) throws IOException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(file, maxBytes))).toString();
    }

    /** How many bytes {@link #open} will give. A gzip file is read to its end, which also shows that it is whole. */
    public static long size(Path file, long maxBytes) throws IOException {
        long size = 0;
        if (isGzip(file)) {
            try (InputStream content = open(file)) {
                byte[] buffer = new byte[BUFFER_BYTES];
                for (int read = 0; read >= 0 && size <= maxBytes; read = content.read(buffer)) {
                    size += read;
                }
            } catch (IOException e) {
                throw explained(e);
            }
        } else {
            size = Files.size(file);
        }
        if (size > maxBytes) {
            throw new TooLarge(maxBytes);
        }
        return size;
    }

    private static boolean isGzip(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    private static IOException explained(IOException failure) {
        return failure instanceof ZipException || failure instanceof EOFException
                ? new IOException("its name ends in .gz, but it is not gzip, or is damaged or cut short.", failure)
                : failure;
    }
}
