package dev.muster.core.cli;

import picocli.CommandLine.Command;

@Command(
        name = "bench",
        description = "Measure Muster on this machine. With no benchmark named, it runs sockets.",
        subcommands = {
            SocketsCommand.class,
            HeapCommand.class,
            DevicesCommand.class,
            SweepBenchCommand.class,
            StadiumCommand.class,
            NearestCommand.class,
            PingsCommand.class,
            MessagesCommand.class,
            PagesCommand.class
        })
final class BenchCommand extends SocketsCommand {}
