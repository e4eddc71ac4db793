missed_keys: list[int] = []


def on_miss(key: int) -> int:
    missed_keys.append(int(key))
    return key + 100
