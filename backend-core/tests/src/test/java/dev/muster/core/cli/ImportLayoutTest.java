package dev.muster.core.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.imports.Progress;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Gzip;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How edge lists are read. In the tables, ¶ ends a line. */
class ImportLayoutTest {
    private static final String REQUESTS =
            "user,friend,Status,year¶kim,lee,Accepted,2020¶kim,max,blocked,2020¶lee,max,close,2021¶lee,NULL,sent,2019";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            value = {
                "id,inviter_id,invitee_id¶1,71,72¶2,71,73 → 71-72 71-73",
                "ID;SenderId;ReceiverId¶10;71;72¶25;71;73 → 71-72 71-73",
                "\"\",\"from\",\"to\"¶\"1\",\"kim\",\"lee\"¶\"2\",\"kim\",\"max\" → kim-lee kim-max",
                ",0,1¶0,71,72¶1,71,73 → 71-72 71-73",
                ",0,1¶0,kim,lee¶1,kim,max → kim-lee kim-max",
                "Unnamed: 0,left,right¶0,71,72¶1,71,73 → 71-72 71-73",
                "friendship_id,mentor_id,pupil_id¶1,71,72¶2,71,73 → 71-72 71-73",
                "V1\tV2¶1\t71\t72¶2\t71\t73 → 71-72 71-73",
                "member_id,member_name,buddy_id,buddy_name¶71,Kim,72,Lee → 71-72",
                "user_id,friend_id,user_name,friend_name¶71,72,Kim,Lee → 71-72",
                "user,friend,user_name,friend_name¶kim,lee,Kim,Lee → kim-lee",
                "user_id,friend_id,source¶71,72,email¶71,73,search → 71-72 71-73",
                "source,user_id,friend_id¶email,71,72¶search,71,73 → 71-72 71-73",
                "user_id,friend_id,requester_id¶71,72,72¶71,73,71 → 71-72 71-73",
                "user_id,friend_id,from,to¶71,72,2020-01-05,2021-01-05 → 71-72",
                "user1_id,user2_id,created_at¶71,72,2020-01-05 10:00:00 → 71-72",
                ":START_ID,:END_ID,:TYPE¶kim,lee,KNOWS¶kim,max,KNOWS → kim-lee kim-max",
                "Source,Target,Type,Id,Label,Weight¶71,72,Undirected,0,,1.0¶71,73,Undirected,1,,1.0 → 71-72 71-73",
                "id,friend¶1,72¶2,73 → 1-72 2-73",
                "id,friend_id,weight¶1,2,5¶2,3,4 → 1-2 2-3",
                "mentor_id,pupil_id¶kim,lee¶kim,max → kim-lee kim-max",
                "V1,V2¶kim,lee¶kim,max → kim-lee kim-max",
                "who,whom,weight¶kim,lee,3¶kim,max,4 → kim-lee kim-max",
                "wer,wen¶kim@x.org,lee@x.org → kim@x.org-lee@x.org",
                "User ID Friend ID¶71 72¶71 73 → 71-72 71-73",
                "Friends, as of May¶71 72¶71 73 → 71-72 71-73",
                "user,friend¶kim,lee¶\uFEFFUser,Friend¶kim,max → kim-lee kim-max",
                "% asym unweighted¶% 2 3 3¶71\t72¶71\t73 → 71-72 71-73",
                "%%MatrixMarket matrix coordinate real symmetric¶% club¶3 3 2¶2 1 0.5¶3 1 1.5 → 2-1 3-1",
                "%%MatrixMarket matrix coordinate real symmetric¶%3 3 2¶2 1 4¶3 1 7 → 2-1 3-1",
                "%club¶71,72¶% more¶  # later¶// last¶71,73 → 71-72 71-73",
                "%C3%89va,kim¶%lee,kim → %C3%89va-kim %lee-kim",
                "kim lee {'since': 2020, 'note': \"a, b\"}¶kim max {} → kim-lee kim-max",
                "71\t72\t{'a': 1, 'b': 2}¶71\t73\t{'a': 1, 'b': 2} → 71-72 71-73",
                "71,72,{'a': 1, 'b': 2}¶71,73,{'a': 1, 'b': 2} → 71-72 71-73",
                "Person.id|Person.id|creationDate¶71|72|2010-03-13T07:37:21.718+0000 → 71-72",
                "kim | lee¶kim | max → kim-lee kim-max",
                "idp|1 idp|2¶idp|1 idp|3 → idp|1-idp|2 idp|1-idp|3",
                "idp|1,idp|2 → idp|1-idp|2",
                "Kim Soo Park,Lee Ann¶Max von Berg,Kim Soo Park → Kim Soo Park-Lee Ann Max von Berg-Kim Soo Park",
                "1 2 5¶2 3 7¶3 4 1 → 1-2 2-3 3-4",
                "1 2 3¶1 3 2¶2 3 1 → 1-2 1-3 2-3",
                "71,72,1700000000¶73,74,1700000500 → 71-72 73-74",
                "kim,lee,2020-01-05¶max,noa,2021-01-05 → kim-lee max-noa",
                "kim,lee,work¶max,noa,school → kim-lee max-noa",
                "kim,lee¶max,noa → kim-lee max-noa",
                "user,friend¶user1,user2 → user1-user2",
                "user_id,friend_id¶user1,user2 → user1-user2",
                "user1,user2,weight¶user1,user3,8 → user1-user3",
                "1 2 5¶2 3 7¶3 1 4 → 1-2 2-3 3-1",
                "nan,lee¶lee,none → nan-lee lee-none",
                "user,friend,status¶kim,lee,Accepted¶kim,max,accepted → kim-lee kim-max",
                "user,friend,type,state¶kim,lee,family,NY¶kim,max,work,CA → kim-lee kim-max",
                "user,friend,blocked,deleted_at¶kim,lee,false,NULL¶kim,max,0, → kim-lee kim-max",
                "user,friend,note¶kim,lee,blocked my driveway → kim-lee"
            })
    void plainFileNeedsNoFlag(String text, String pairs) throws IOException {
        assertThat(pairs(text)).isEqualTo(pairs);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            value = {
                "1,71,72¶2,71,73¶3,72,73 → --columns 2,3  pairs \"71\" with \"72\" on line 1",
                "10,7001,7002¶25,7003,7004 → --columns 2,3",
                "id,left,right¶1,71,72¶2,71,73 → --columns 2,3",
                "id,mentor_id,pupil_id¶1,71,72¶2,71,73 → --columns 2,3",
                "\"from\" \"to\"¶\"1\" 71 72¶\"2\" 71 73 → --columns 2,3",
                "account_id,user_id,friend_id¶5,71,72¶5,71,73 → --columns 2,3",
                "user,friend1,friend2¶kim,lee,max¶lee,max,noa → More than two columns",
                "member_name,member_id,buddy_name,buddy_id¶Kim,71,Lee,72 → --columns 2,4",
                "user_id,user_name¶71,Kim¶72,Lee → describe the same user",
                "user_id,since¶71,2020-01-05 → Column 2 \"since\" does not look like ids",
                "71,Kim,72,Lee¶71,Kim,73,Max → --columns 1,3",
                "2020-01-05,71,72¶2020-01-06,71,73 → --columns 2,3",
                "kim knows lee¶lee knows max → --columns 1,3",
                "1 2 3 4¶2 3¶3 4 5 → all of a user's friends",
                "0,1,1¶1,0,0¶1,0,0 → adjacency matrix",
                ",kim,lee,max¶kim,0,1,1¶lee,1,0,0¶max,1,0,0 → adjacency matrix",
                "71 72 0,5¶71 73 1,5 → --separator space  reads line",
                "kim lee tea, cake¶lee max golf, chess → --separator space",
                "71\t72 1 1700000000¶71\t73 1 1700000000 → --separator space",
                "Wer,Wen¶kim,lee¶max,noa → --header or --no-header",
                "wer,wen¶u1,u2¶u3,u4 → --header or --no-header",
                "user,pal¶kim,lee → --header or --no-header",
                "1,1,2¶2,1,3¶3,2,3 → --columns 2,3",
                "x1,x2¶y1,y2 → --header or --no-header",
                "who,whom¶kim,lee¶kim,max¶lee,max → --header or --no-header",
                "kim,lee¶user,friend¶vic,zoe → --skip 2",
                "71,72¶73,74¶source,target¶75,76 → Line 3: [\"source\",\"target\"] looks like a header",
                "user,friend,status¶kim,lee,1¶kim,max,2 → --where status=VALUE",
                "user,friend,Status¶kim,lee,blocked → --all-rows",
                "user,friend,type¶kim,lee,friend¶kim,max,BLOCKED → --where type=friend",
                "user,friend,is_blocked¶kim,lee,f¶kim,max,t → --where is_blocked=f",
                "user,friend,accepted¶kim,lee,1¶kim,max,0 → --where accepted=1",
                "user,friend,deleted_at¶kim,lee,¶kim,max,2020-01-05 → --where deleted_at=.",
                "user,friend,confirmed_at¶kim,lee,2020-01-05¶kim,max → Column 3 \"confirmed_at\"",
                "71,72,accepted¶71,73,declined → --where 3=accepted",
                "71 72 1¶71 73 -1 → --where 3=1",
                "71 72 {'state': 'ok'}¶71 73 {'state': 'blocked'} → --all-rows",
                "71,72¶71,NA¶None,73 → Line 3: \"None\" stands for a missing value",
                "71,72¶71,73¶72,nan → Line 3: \"nan\"",
                "71,72¶71,73¶Total,2 → Line 3: \"Total\"",
                "71.0,72.0 → floating-point",
                "71,1.23457E+15 → floating-point",
                "user;friend¶71;72,0 → floating-point",
                "user,friends¶71,\"72,73\" → is a list",
                "(71, 72)¶(71, 73) → punctuation",
                "kim -> lee¶max -> noa → --columns",
                "'kim','lee' → punctuation",
                "*Vertices 2¶1 \"kim\"¶2 \"lee\"¶*Edges¶1 2 → Pajek",
                "graph [¶ node [¶ id 1 → GML",
                "graph G {¶ kim -- lee; → DOT",
                "<?xml version=\"1.0\"?>¶<graphml a=\"b\"> → XML",
                "[[71, 72], [71, 73]] → JSON",
                "% bip unweighted¶1 1¶1 2 → bipartite",
                "%%MatrixMarket matrix coordinate pattern general¶3 9 1¶1 2 → --skip 2"
            })
    void doubtfulFileIsRefusedWithItsCauseAndNothingIsStored(String text, String words) throws IOException {
        Cli refused = run(write(text));

        assertThat(refused.err()).contains(words);
        assertThat(refused.code()).isEqualTo(Exit.BAD_INPUT);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void flagThatARefusalNamesSettlesIt() throws IOException {
        assertThat(pairs("1,71,72¶2,71,73¶3,72,73", "--columns", "2,3")).isEqualTo("71-72 71-73 72-73");
        assertThat(pairs("from to¶1 71 72¶2 71 73", "--columns", "2,3")).isEqualTo("71-72 71-73");
        assertThat(pairs("71\t72 1 5¶71 73 1 5", "--separator", "space")).isEqualTo("71-72 71-73");
        assertThat(pairs("Wer,Wen¶kim,lee¶max,noa", "--header")).isEqualTo("kim-lee max-noa");
        assertThat(pairs("Wer,Wen¶kim,lee¶max,noa", "--no-header")).isEqualTo("Wer-Wen kim-lee max-noa");
        assertThat(pairs("71 72 1¶71 73 -1", "--where", "3=1")).isEqualTo("71-72");
        assertThat(pairs("71 72 1¶71 73 -1", "--all-rows")).isEqualTo("71-72 71-73");
        assertThat(pairs("user,friend,deleted_at¶kim,lee,¶kim,max,2020-01-05", "--where", "deleted_at="))
                .isEqualTo("kim-lee");
        assertThat(pairs("1.0,NULL", "--literal-ids")).isEqualTo("1.0-NULL");
    }

    @Test
    void whereAllowsAnyOfAColumnsValuesAndNeedsEveryColumn() throws IOException {
        assertThat(pairs(REQUESTS, "--where", "status=accepted", "--where", "STATUS=close"))
                .isEqualTo("kim-lee lee-max");
        assertThat(pairs(REQUESTS, "--where", "status=accepted", "--where", "status=close", "--where", "year=2021"))
                .isEqualTo("lee-max");
        assertThat(run(write(REQUESTS), "--where", "year=2020").err()).contains("Column 3 \"Status\"", "--all-rows");
        assertThat(run(write(REQUESTS), "--where", "status=yes").err()).contains("None of the 4 rows matches --where");
        assertThat(run(write(REQUESTS), "--where", "phase=yes").err()).contains("\"phase\"", "\"Status\"");
        assertThat(run(write(REQUESTS), "--where", "status!=blocked").err()).contains("COLUMN=VALUE");
    }

    @Test
    void blockedPairFarBelowTheFirstRowsIsFound() throws IOException {
        String accepted = IntStream.range(0, 5_000)
                .mapToObj(i -> "a" + i + ",b" + i + ",accepted¶")
                .collect(Collectors.joining());

        assertThat(run(write(accepted + "kim,lee,blocked")).err()).contains("line 5001 has \"blocked\"");
    }

    @Test
    void dryRunShowsTheLayoutAndFirstPairsAndStoresNothing() throws IOException {
        Cli preview = run(write("user;friend¶kim;lee¶lee;kim¶max;max"), "--dry-run");

        assertThat(preview.code()).isZero();
        assertThat(preview.out())
                .contains(
                        "semicolons",
                        "Line 1 is the header",
                        "\"kim\" and \"lee\"",
                        "Would import 1 friendships among 2 users. Would skip 1");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"Ren\u00E9,Rene\u0301", "kim,Kim", "Kim,KIM", "007,7", "kim,kim\u200B", "kim\u00A0,kim"})
    void idsThatLookAlikeStayApartWithAWarning(String one, String other) throws IOException {
        Cli result = run(write("user,friend¶" + one + ",lee¶" + other + ",max"), "--dry-run", "--json");

        assertThat(result.json().get("users").asInt()).isEqualTo(4);
        assertThat(result.err()).contains("Warning", "on line 3", "Ids are exact");
    }

    @Test
    void gzipIsReadUnlessItIsCutShort() throws IOException {
        Path whole = Gzip.write(folder.resolve("edges.csv.GZ"), "\uFEFFuser,friend\nkim,lee\n");
        Path cut = Files.write(
                folder.resolve("cut.gz"), Arrays.copyOf(Files.readAllBytes(whole), (int) Files.size(whole) - 4));

        assertThat(run(cut).err()).contains("cut short");
        assertThat(folder.resolve("data")).doesNotExist();
        assertThat(run(whole).out()).contains("Imported 1 friendships among 2 users.");
    }

    @Test
    void progressIsABarOnATerminalAndLinesElsewhere() {
        assertThat(progress(true)).contains("\rChecked", "100%").doesNotContain("rows");
        assertThat(progress(false).lines()).containsExactly("Checked: 100000 rows", "Checked: 200000 rows");
    }

    private static String progress(boolean terminal) {
        StringWriter shown = new StringWriter();
        PrintWriter err = new PrintWriter(shown);
        try (Progress.Step step = new ImportProgress(err, err, terminal).start("Checked", 8 << 20)) {
            step.reached(250_000, 8 << 20);
        }
        return shown.toString();
    }

    private String pairs(String text, String... flags) throws IOException {
        String[] all = Stream.concat(Stream.of("--dry-run", "--json"), Arrays.stream(flags))
                .toArray(String[]::new);
        return run(write(text), all)
                .json()
                .get("firstPairs")
                .valueStream()
                .map(pair -> pair.get(0).asText() + "-" + pair.get(1).asText())
                .collect(Collectors.joining(" "));
    }

    private Cli run(Path file, String... flags) {
        return Cli.run(
                Map.of(),
                Stream.concat(
                                Stream.of(
                                        "import",
                                        "friends",
                                        file.toString(),
                                        "--data",
                                        folder.resolve("data").toString()),
                                Arrays.stream(flags))
                        .toList());
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("edges.txt"), text.replace('¶', '\n'));
    }
}
