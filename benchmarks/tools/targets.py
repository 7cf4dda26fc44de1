"""The table of figures that have a target."""


def heading(title: str) -> None:
    print(
        f"\n### {title}\n\n| Work | Figure | Reference | Ratio | Target | Met |\n|---|---:|---|---:|---|---|"
    )


def report(
    work: str, figure: str, reference: str, ratio: float, *, least: float = 0, most: float = 0
) -> None:
    """Without a bound, the line is for information."""
    if least:
        target = f"at least {least:g}×"
        verdict = "yes" if ratio >= least else "**no**"
    elif most:
        target = f"at most {most:g}×"
        verdict = "yes" if ratio <= most else "**no**"
    else:
        target = verdict = ""
    print(f"| {work} | {figure} | {reference} | {ratio:,.2f}× | {target} | {verdict} |", flush=True)


def without_peer(work: str, figure: str, option: str) -> None:
    print(f"| {work} | {figure} | not timed: give `{option}` | | | |", flush=True)
