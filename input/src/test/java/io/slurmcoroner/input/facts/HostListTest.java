package io.slurmcoroner.input.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    @Test
    void containsAgreesWithExpand() {
        List<String> lists =
                List.of("cn1", "cn[1-12]", "cn[08-11,100],gpu1", "r[1-2]n[01-02]", "r[1-11][0-1]", "c[9-10]0-ib");
        List<String> names = lists.stream()
                .flatMap(list -> HostList.expand(list).stream())
                .flatMap(name -> Stream.of(name, name + "0", name.substring(1)))
                .toList();
        for (String list : lists) {
            assertThat(names.stream().filter(name -> HostList.contains(list, name)))
                    .as(list)
                    .hasSameElementsAs(HostList.expand(list));
        }
    }

    @Test
    void commasCountInsideAndOutsideBrackets() {
        assertThat(HostList.expand("cn[08-10,7],gpu1")).containsExactly("cn08", "cn09", "cn10", "cn7", "gpu1");
    }

    @Test
    void aNameMayHoldSeveralBrackets() {
        assertThat(HostList.expand("r[1-2]n[1,3]-ib")).containsExactly("r1n1-ib", "r1n3-ib", "r2n1-ib", "r2n3-ib");
    }

    @Test
    void foldingCountsAsPeopleDoAndKeepsPadding() {
        assertThat(HostList.fold(List.of("n10", "login", "n9", "cn03", "cn01", "cn02", "cn02", "gpu7")))
                .isEqualTo("cn[01-03],gpu7,login,n[9-10]");
    }

    @Test
    void whatIsFoldedExpandsToTheSameNames() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            Set<String> names = new HashSet<>();
            for (int i = random.nextInt(60); i >= 0; i--) {
                names.add(List.of("n", "n0", "n00", "r1n", "").get(random.nextInt(5))
                        + random.nextInt(14)
                        + (random.nextInt(9) == 0 ? "x" : ""));
            }
            assertThat(HostList.expand(HostList.fold(names))).containsExactlyInAnyOrderElementsOf(names);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n[0-999999999]", "r[1-400]n[1-400]", "a[1-60000],b[1-60000]", "n[0-100000]"})
    void tooManyNamesAreRefused(String list) {
        assertThat(HostList.isValid(list)).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostList.expand(list))
                .withMessageContaining("over 100000 names");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a,", "-rf", "a;b", "n[1-", "n[3-1]", "n[]", "n[a]", "n[99999999999999999999]"})
    void aMalformedListIsRefused(String list) {
        assertThat(HostList.isValid(list)).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostList.expand(list))
                .withMessageContaining("malformed");
    }
}
