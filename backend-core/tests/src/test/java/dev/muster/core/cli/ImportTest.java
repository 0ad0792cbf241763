package dev.muster.core.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.store.sqlite.SqliteStore;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007,7\n7,8\n",
                "a,b\n007,7\n7,8",
                "\uFEFFUser ID;Friend ID\r\n007;7\r\n\r\n;\r\n7;8\r\n",
                "007\t7\n7\t007\n8\t7\n7\t8\n",
                "# A graph\n# From To\n  007   7\n7 8 0.5\n",
                "\"007\",\"7\"\n\"7\", \"8\"\n",
                "Our club, as of May\n\nsource,target\n007,7\n7,8\n",
                "Friends of the club\nleft right\n007 7\n7 8\n",
                "id,user_id,friend_id,since\n1,007,7,2020\n2,7,8,2021\n",
                "sep=;\nfrom;to;weight\n007;7;0,5\n7;8;1,5\n",
                "node_1,node_2\n007,7\nnode_1,node_2\n7,8\n",
                "The club\nleft, right\n007, 7\n7, 8\n"
            })
    void fileIsReadHoweverItWasSaved(String text) throws IOException {
        assertThat(run(text).json()).isEqualTo(Client.tree("{'friendships':2,'users':3,'skipped':0}"));
        assertThat(friendsOf("7")).containsExactlyInAnyOrder("007", "8");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "user1,user2/user2,user3 | user2 | user1 user3",
                "a,b/b,c | b | a c",
                "ada,bo/bo,cy | bo | ada cy",
                "ada,1/1,2 | 1 | ada 2",
                "Ada L,bo/bo,cy | cy | bo"
            })
    void firstRowOfIdsIsNoHeader(String rows, String user, String friends) throws IOException {
        assertThat(run(rows.replace('/', '\n')).err()).contains("There is no header");
        assertThat(friendsOf(user)).containsExactlyInAnyOrder(friends.split(" ", -1));
    }

    @Test
    void flagsOverruleWhatItWouldDecide() throws IOException {
        assertThat(run("who,whom\nada,bo\n", "--header").json().get("users").asInt())
                .isEqualTo(2);
        assertThat(run("source,target\n1,2\n", "--no-header")
                        .json()
                        .get("users")
                        .asInt())
                .isEqualTo(4);
        run("when|Who|whom\n2020|cy|di\n", "--separator", "|", "--columns", "who,3")
                .json();
        assertThat(friendsOf("cy")).containsExactly("di");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1,2//3/4,5 | Line 3: Column 2 has no id",
                "1,2/3,4,\"note/5,6 | Line 2",
                "1;2;0,5/2;3;0,5 | --separator",
                "user,friend/1,2/Smith, J,3 | Line 3: It has more columns",
                "1,2/2,\uFFFD | Line 2: It is not UTF-8",
                "1,2/#REF!,3/4,5 | Line 2: #REF! is a spreadsheet",
                "1,2/3,#NAME? | Line 2: #NAME? is a spreadsheet",
                "user,friend/#VALUE!,3/4,5 | Line 2: #VALUE! is a spreadsheet",
                "ada,bo/cy,di/1,2 | --skip 2",
                "1,2/1,3/1,4 | Line 3: \"1\" would have more than 2 friends",
                "source,target | holds no friendships"
            })
    void badOrAmbiguousFileIsRefusedWholeWithItsCause(String rows, String words) throws IOException {
        deployment.set("limits.friends", 2);

        Cli refused = run(rows.replace('/', '\n'));

        assertThat(refused.code()).isEqualTo(Exit.BAD_INPUT);
        assertThat(refused.err()).contains(words);
        assertThat(deployment.data()).doesNotExist();
    }

    @Test
    void friendsThatAUserHasAlreadyCountOnceAgainstTheLimit() throws IOException {
        deployment.set("limits.friends", 2);
        assertThat(run("1,2\n1,3\n4,4\n").json())
                .isEqualTo(run("1,2\n1,3\n4,4\n").json())
                .isEqualTo(Client.tree("{'friendships':2,'users':3,'skipped':1}"));

        assertThat(run("5,6\n1,4\n").err()).contains("Line 2", "limits.friends");
        assertThat(friendsOf("5")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void runningNodeHearsOfNewFriendsAndAnErasedUserIsLeftOut(boolean byUrl) throws IOException {
        TestDeployment.Host node =
                deployment.on(SharedRedis.SINGLE.emptied().uri()).start("one");
        node.as(Role.OPERATOR).send("POST", "/v1/ops/users/gone/erase", "{'confirm':'gone'}");
        Client ada = node.connect("ada", "phone").watch("bo");
        await().until(() -> ada.stateOf("bo").equals("unknown"));
        String file = write("ada,bo\nada,gone\n");

        Cli result = byUrl
                ? Cli.run(
                        Map.of("MUSTER_TOKEN", node.service().token()),
                        List.of(
                                "import",
                                "friends",
                                file,
                                "--json",
                                "--url",
                                node.api().toString()))
                : deployment.muster("import", "friends", file, "--json");

        assertThat(result.json()).isEqualTo(Client.tree("{'friendships':1,'users':2,'skipped':1}"));
        await().until(() -> ada.stateOf("bo").equals("offline"));
        assertThat(friendsOf("ada")).containsExactly("bo");
    }

    private Cli run(String text, String... flags) throws IOException {
        return deployment.muster(
                Stream.concat(Stream.of("import", "friends", write(text), "--json"), Arrays.stream(flags))
                        .toArray(String[]::new));
    }

    private String write(String text) throws IOException {
        return Files.writeString(deployment.folder().resolve("edges.txt"), text).toString();
    }

    private List<String> friendsOf(String user) {
        try (SqliteStore store = SqliteStore.open(deployment.data())) {
            return Futures.join(store.directory().friends(new UserId(user))).stream()
                    .map(UserId::value)
                    .toList();
        }
    }
}
