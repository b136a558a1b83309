"""The classes that generated projects are made of, each as Java and as a model in Python.

The models only let a generated test expect the right value at first. Maven says who is right.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """`$a` and `$b` in its code stand for numbers that an edit may change."""

    code: str
    # For each call, with `$x` for its argument: its value, given the part's state and `x`.
    # The state starts with `a` and `b`, and `base` gives the result of `Base.of`.
    calls: dict[str, Callable]


def _put(state, name, value):
    state[name] = value
    return value


def _add(state, name, amount):
    return _put(state, name, state.get(name, 0) + amount)


def _once(state, key, compute):
    return state[key] if key in state else _put(state, key, compute())


def base(a, b, x):
    return x * b if x > a else x + b


BASE = Part(
    """static int of(int x) { return x > $a ? x * $b : x + $b; }
  static String clock() { return "$clock"; }""",
    {"Base.of($x)": lambda s, x: s["base"](x)},
)

PARTS = {
    "Lazy": Part(
        """private static Integer value;
  static int get() { if (value == null) { value = Loader.load(); } return value; }
  static class Loader { static int load() { return Base.of($a) - $b; } }""",
        {"Lazy.get()": lambda s, x: s["base"](s["a"]) - s["b"]},
    ),
    "Holder": Part(
        """static class Inner { static final int VALUE = compute(); }
  static int compute() { return Base.of($a) + $b; }
  static int get() { return Inner.VALUE; }""",
        {"Holder.get()": lambda s, x: s["base"](s["a"]) + s["b"]},
    ),
    "Memo": Part(
        """private static final Map<Integer, Integer> KNOWN = new HashMap<>();
  static int of(int x) { return KNOWN.computeIfAbsent(x % 2, key -> Base.of(x) * $a); }""",
        {"Memo.of($x)": lambda s, x: _once(s, x % 2, lambda: s["base"](x) * s["a"])},
    ),
    "Singleton": Part(
        """private static Singleton instance;
  private int total;
  private Singleton() { total = $a * Base.of($b); }
  static Singleton get() { if (instance == null) { instance = new Singleton(); } return instance; }
  int add(int x) { total += x; return total; }""",
        {"Singleton.get().add($x)": lambda s, x: s["a"] * s["base"](s["b"]) + _add(s, "n", x)},
    ),
    "Counter": Part(
        """private static int count;
  static int next() { count++; return count; }
  static int peek() { return count * $a; }
  static int reset() { clear(); return $b; }
  private static void clear() { count = 0; }""",
        {
            "Counter.next()": lambda s, x: _add(s, "n", 1),
            "Counter.peek()": lambda s, x: s.get("n", 0) * s["a"],
            "Counter.reset()": lambda s, x: _put(s, "n", 0) + s["b"],
        },
    ),
    "Registry": Part(
        """enum Names { ALL; final List<Integer> items = new ArrayList<>(); }
  static final List<Integer> ALIAS = Names.ALL.items;
  static int add(int x) { if (x >= $a) { ALIAS.add(x); } return x; }
  static int size() { return Names.ALL.items.size(); }""",
        {
            "Registry.add($x)": lambda s, x: (_add(s, "n", x >= s["a"]), x)[1],
            "Registry.size()": lambda s, x: s.get("n", 0),
        },
    ),
    "Scale": Part(
        """static int factor = 1;
  static int set(int x) { factor = x % 3; return x; }
  static int of(int x) { return (x + $a) * factor; }""",
        {
            "Scale.set($x)": lambda s, x: (_put(s, "f", x % 3), x)[1],
            "Scale.of($x)": lambda s, x: (x + s["a"]) * s.get("f", 1),
        },
    ),
    "Guard": Part(
        """private static boolean held;
  static int with(int x) { held = true; try { return x - $a; } finally { release(); } }
  private static void release() { held = false; }
  static int state() { return held ? 1 : 0; }""",
        {"Guard.with($x)": lambda s, x: x - s["a"], "Guard.state()": lambda s, x: 0},
    ),
    "Setting": Part(
        """static int set(int x) { System.setProperty("level", "" + (x + $a)); return x; }
  static int get() { return Integer.getInteger("level", $b); }""",
        {
            "Setting.set($x)": lambda s, x: (_put(s, "level", x + s["a"]), x)[1],
            "Setting.get()": lambda s, x: s.get("level", s["b"]),
        },
    ),
    "Context": Part(
        """private static final ThreadLocal<int[]> OWN = ThreadLocal.withInitial(() -> new int[1]);
  static int enter(int x) { OWN.get()[0] += x * $a; return x; }
  static int depth() { return OWN.get()[0]; }""",
        {
            "Context.enter($x)": lambda s, x: (_add(s, "n", x * s["a"]), x)[1],
            "Context.depth()": lambda s, x: s.get("n", 0),
        },
    ),
    "Limits": Part(
        """private static Integer cached;
  static int read() {
    return new Scanner(Limits.class.getResourceAsStream("/limit.txt")).nextInt();
  }
  static int once() { if (cached == null) { cached = read() + $a; } return cached; }""",
        {
            "Limits.read()": lambda s, x: s["limit"],
            "Limits.once()": lambda s, x: s["limit"] + s["a"],
        },
    ),
}

# Each test class has one in a field, which its tests may share.
TALLY = Part(
    """private int count;
  int add(int x) { count += x; return x; }
  int fee() { return count * $a; }""",
    {
        "tally.add($x)": lambda s, x: (_add(s, "n", x), x)[1],
        "tally.fee()": lambda s, x: s.get("n", 0) * s["a"],
    },
)
