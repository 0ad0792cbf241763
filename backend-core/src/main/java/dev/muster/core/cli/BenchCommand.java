package dev.muster.core.cli;

import picocli.CommandLine.Command;

@Command(
        name = "bench",
        description = "Measure Muster on this machine.",
        subcommands = {
            StadiumCommand.class,
            NearestCommand.class,
            PingsCommand.class,
            MessagesCommand.class,
            PagesCommand.class
        })
final class BenchCommand {}
