package scripted

import spock.lang.Specification

class SumsSpec extends Specification {
    def "doubles a number"() {
        expect:
        Sums.twice(2) == 4
    }

    def "is wrong"() {
        expect:
        Sums.twice(2) == 5
    }
}
