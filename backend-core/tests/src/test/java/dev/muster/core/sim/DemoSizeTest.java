package dev.muster.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoSizeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2  | 0.9  | 1    | 1024 | 10,000 simulated users, sized for 2 cores
            16 | 1    | 2    | 1024 | 20,000 simulated users, sized for 16 cores
            2  | 0.3  | 1    | 1024 | 4,000 simulated users, sized for 2 busy cores
            4  | 1    | 0.3  | 1024 | 8,000 simulated users, sized for 4 slow cores
            1  | 0.01 | 0.1  | 1024 | 1,000 simulated users, sized for 1 busy core
            8  | 1    | 1    | 512  | 6,000 simulated users, sized for a heap of 512 MB
            """)
    void sizeFollowsWhateverTheMachineHasLeastOf(int cores, double free, double speed, long heapMb, String words) {
        assertThat(DemoSize.of(new MachinePower(cores, free, speed, heapMb << 20))
                        .words())
                .isEqualTo(words);
    }

    @Test
    void chosenSizeIsKeptUnlessTheHeapCannotHoldIt() {
        assertThat(DemoSize.chosen(750).words()).isEqualTo("750 simulated users, as asked");
        assertThatThrownBy(() -> DemoSize.chosen(0)).hasMessage("--users must be 1 or more.");
        assertThatThrownBy(() -> DemoSize.chosen(50_000_000)).hasMessageContaining("JAVA_OPTS=-Xmx");
    }
}
