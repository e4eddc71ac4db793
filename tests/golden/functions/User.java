package golden.functions;

final class User {
    static int lastMissedKey;

    static int on_miss(Ops.Op key) {
        lastMissedKey = key.id();
        return key.id() + 100;
    }
}
