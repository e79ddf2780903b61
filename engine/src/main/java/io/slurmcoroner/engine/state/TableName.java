package io.slurmcoroner.engine.state;

/** The tables of the two stores. A table's byte begins each of its keys, and is part of the stored format. */
public enum TableName {
    // In both stores.
    HOST_MINUTES('m'),
    ALARMS('A'),
    DIRTY_KEYS('!'),
    FIRST_HEARD('f'),

    // Sessionize's.
    JOBS('j'),
    JOB_PARTS('p'),
    QUIET_STEPS('q'),
    HOST_WAITS('w'),
    SENT_HANGS('H'),
    PAST_KILLS('K'),
    REQUESTS('r'),
    NAMED_JOBS('n'),
    HOST_CLOCKS('c'),
    PID_LINES('i'),
    TIMEOUTS('t'),
    USER_NAMES('v'),
    LAST_USERS('1'),
    MENTIONS('V'),

    SENT_ENDS('e'),

    // Correlate's.
    RUN_ENDS('R'),
    GOOD_ENDS('G'),
    GOOD_MINUTES('g'),
    AWAITING_GOOD_END('a'),
    FAULT_LINES('k'),
    CLAIMS('C'),
    CLAIMED('D'),
    VICTIM_TALLIES('B'),
    CLUSTER_CLOCKS('c'),
    NODES('N'),
    NODE_LINES('l'),
    STARTS('s'),
    HANGS('h'),
    HOST_NODES('o'),
    SPANS('S'),
    OFFENCES('O'),
    MEMBERS('M'),
    SLOTS('T'),
    CANCELS('u'),
    SERIES('U'),
    INCIDENTS('I'),
    NODE_SNAPSHOTS('W'),
    LAST_POLLS('L'),
    HEARD('F'),
    POLL_HOURS('P'),
    AWAITING_POLL('2'),
    RESERVATION_SNAPSHOTS('3'),
    RESERVATION_LINES('4'),
    RESERVATIONS('5'),
    MAINTENANCE('6'),
    NOTES('7'),
    CANDIDATES('8'),
    INHERITANCE('Z'),
    OPEN_COUNTS('#'),
    LAST_ARRIVALS('@'),
    LISTINGS('9'),
    EVENTS('E');

    private final byte prefix;

    TableName(char prefix) {
        this.prefix = (byte) prefix;
    }

    Key key() {
        return new Key(new byte[] {prefix});
    }
}
