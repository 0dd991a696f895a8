"""Search PDF, Word, HTML, Markdown and text files. Lesson 10 builds a simple version by hand."""

from agentlib.documents.embeddings import NoEmbedder, download_embedder, embed
from agentlib.documents.search import Documents, Found
from agentlib.plumbing.settings import DATA

SAMPLE = DATA / "documents" / "invented"

__all__ = ["SAMPLE", "Documents", "Found", "NoEmbedder", "download_embedder", "embed"]
