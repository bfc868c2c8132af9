"""Does a long file take more memory than a short one? Run: python -m benchmarks.memory"""

from benchmarks.contenders import command
from benchmarks.texts import sentences

if __name__ == "__main__":
    lines = sentences(200_000)
    short, long = (
        command(lines[:count], "--num-beams", "1").megabytes or 0 for count in (20_000, 200_000)
    )
    print(
        f"Peak memory: {short:.0f} MB for 20,000 lines, {long:.0f} MB for 200,000 ({long / short - 1:+.0%})."
    )
    raise SystemExit(long > 1.2 * short)
