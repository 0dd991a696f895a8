"""A market in a folder: snapshots, the user's own price CSVs, or both."""

from contextlib import suppress
from pathlib import Path

from agentlib.errors import FileError
from agentlib.stocks.markets.file_names import contents, is_snapshot
from agentlib.stocks.markets.price_files import read_prices
from agentlib.stocks.markets.records import MarketError, Security
from agentlib.stocks.markets.snapshot import load_snapshot
from agentlib.stocks.markets.source import Source
from agentlib.stocks.markets.symbols import as_ticker, choose, tidy

# A CSV with one of these names is the benchmark for the others.
BENCHMARKS = ("BENCHMARK", "SPY", "^GSPC", "GSPC", "^SPX", "SPX", "SP500")


class Folder(Source):
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)
        if not path.exists():
            raise MarketError(
                f'There is no market {self.name!r}. Choose "yahoo", "sample", or a folder of '
                "snapshots or price CSVs."
            )
        if not self.tickers():
            raise MarketError(
                f"{path} holds no snapshot and no price CSV. Name each CSV after its ticker, "
                "as in AAPL.csv. A workbook must be saved as CSV first."
            )

    def tickers(self) -> list[str]:
        return sorted(contents(self.path))

    def resolve(self, text: str) -> str:
        files = contents(self.path)
        if (ticker := as_ticker(tidy(text))) in files:
            return ticker
        names = {ticker: ticker for ticker in sorted(files)}
        for ticker, (path, *_) in files.items():
            if is_snapshot(path):
                with suppress(FileError):  # It is reported when that ticker is asked for.
                    names[ticker] = load_snapshot(path).security.profile.name
        return choose(text, names, f"the folder {self.name}")

    def security(self, ticker: str) -> Security:
        path = self._file(ticker := self.resolve(ticker))
        if is_snapshot(path):
            return _frozen(load_snapshot(path).security)
        held = self.tickers()
        benchmark = next((each for each in BENCHMARKS if each in held), None)
        security = read_prices(path, ticker)
        hint = [] if benchmark else ["For a benchmark, add its prices as SPY.csv or BENCHMARK.csv."]
        return security.model_copy(update={"benchmark": benchmark, "notes": security.notes + hint})

    def benchmark(self, ticker: str) -> Security:
        benchmark = self.security(ticker)
        profile = benchmark.profile.model_copy(update={"name": f"benchmark {ticker}"})
        return benchmark.model_copy(update={"profile": profile, "notes": []})

    def with_benchmark(self, ticker: str) -> tuple[Security, Security | None]:
        if is_snapshot(path := self._file(ticker)):
            snapshot = load_snapshot(path)
            return _frozen(snapshot.security), snapshot.benchmark
        return super().with_benchmark(ticker)

    def _file(self, ticker: str) -> Path:
        path, *others = contents(self.path)[ticker]
        if others:
            raise FileError(f"Both {path} and {others[0]} are for {ticker}. Move or rename one.")
        return path


def _frozen(security: Security) -> Security:
    when = f", fetched on {security.fetched:%Y-%m-%d}" if security.fetched else ""
    notes = [f"This is a snapshot{when}, and not live data.", *security.notes]
    return security.model_copy(update={"notes": notes})
