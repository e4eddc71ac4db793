namespace Golden.Functions;

static class User
{
    public static int LastMissedKey;

    public static int on_miss(Op key) => (LastMissedKey = (int)key) + 100;
}
