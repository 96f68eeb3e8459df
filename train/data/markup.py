"""Texts annotated with findings, and operations that compose them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

KEYF, NORMF = "KEYF", "NORMF"
LABEL_DESCRIPTIONS = {KEYF: "An abnormal finding.", NORMF: "A normal finding, or a denied one with its denial."}
LABELS = list(LABEL_DESCRIPTIONS)
Fragment = tuple[int, int]


@dataclass(frozen=True)
class Finding:
    """A finding's label and its code point ranges, in order."""

    fragments: tuple[Fragment, ...]
    label: str = KEYF


@dataclass(frozen=True)
class AnnotatedText:
    """A text and its findings. If complete is false, some findings may be unlabelled."""

    text: str
    findings: tuple[Finding, ...] = ()
    complete: bool = True

    def splice(self, start: int, stop: int, new: "AnnotatedText") -> "AnnotatedText":
        """Replace text[start:stop] and the fragments inside it with new and its findings."""
        shift = len(new.text) - (stop - start)
        findings = []
        for finding in self.findings:
            kept = [(a, b) for a, b in finding.fragments if not start <= a < b <= stop]
            shifted = [(a + shift if a >= stop else a, b + shift if b > start and b >= stop else b) for a, b in kept]
            if shifted:
                findings.append(replace(finding, fragments=tuple(shifted)))
        findings += [replace(f, fragments=tuple((a + start, b + start) for a, b in f.fragments)) for f in new.findings]
        text = self.text[:start] + new.text + self.text[stop:]
        return AnnotatedText(text, tuple(findings), self.complete and new.complete)

    def split_at_colons(self) -> "AnnotatedText":
        """Split fragments at colons, as most gold labels do where a finding includes its heading."""

        def split_fragment(start: int, stop: int) -> list[Fragment]:
            return [(start + m.start(), start + m.end()) for m in re.finditer("[^: ][^:]*", self.text[start:stop])]

        findings = [
            replace(f, fragments=tuple(p for span in f.fragments for p in split_fragment(*span))) for f in self.findings
        ]
        return replace(self, findings=tuple(findings))

    def find_isolated_findings(self) -> list[Finding]:
        """Return the continuous abnormal findings that overlap no other, in reverse text order."""
        spans = [fragment for finding in self.findings for fragment in finding.fragments]
        isolated = [
            finding
            for finding in self.findings
            if len(finding.fragments) == 1 and finding.label == KEYF
            if sum(a < finding.fragments[0][1] and finding.fragments[0][0] < b for a, b in spans) == 1
        ]
        return sorted(isolated, key=lambda finding: finding.fragments, reverse=True)


def concatenate(parts: Iterable[AnnotatedText | str]) -> AnnotatedText:
    """Concatenate texts."""
    result = AnnotatedText("")
    for part in parts:
        end = len(result.text)
        result = result.splice(end, end, AnnotatedText(part) if isinstance(part, str) else part)
    return result


def annotate_span(text: str, label: str = KEYF) -> AnnotatedText:
    """Annotate all of text as one finding."""
    return AnnotatedText(text, (Finding(((0, len(text)),), label),))


def add_fragment(
    shared: str, items: AnnotatedText, label: str = KEYF, before: bool = True, separator: str = " "
) -> AnnotatedText:
    """Add shared before or after items, as a fragment of each of their findings."""
    text = concatenate([shared, separator, items] if before else [items, separator, shared])
    shared_fragment = ((0, len(shared)),) if before else ((len(text.text) - len(shared), len(text.text)),)
    return AnnotatedText(
        text.text, tuple(Finding(tuple(sorted(f.fragments + shared_fragment)), label) for f in text.findings)
    )
