package dev.muster.console.text;

import dev.muster.core.model.Refusal;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Handles paths that the user typed. It expands a leading {@code ~/}, since no shell has done so. */
public final class PathInput {
    private PathInput() {}

    public static Path parse(String typed) {
        try {
            return typed.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), typed.substring(2))
                    : Path.of(typed);
        } catch (InvalidPathException e) {
            throw Refusal.badInput("That is not a path: " + e.getReason() + ".");
        }
    }

    /** Writes a new file, and refuses to overwrite one. Blocks. */
    public static Path writeNew(String typed, byte[] content) {
        Path file = parse(typed.strip());
        try {
            return Files.write(file, content, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw Refusal.badInput(file + " is there already. Choose another name.");
        } catch (IOException e) {
            throw Refusal.badInput("Cannot write " + file + ". Is its folder there, and yours to write in?");
        }
    }
}
