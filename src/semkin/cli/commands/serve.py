"""Serve the explorer and its JSON API, until Ctrl-C.

semkin serve
semkin serve --taxonomy hp.obo --port 8080
semkin serve --index my-index
"""

import argparse
from pathlib import Path

from semkin.cli.example_flags import add_example_options, trained_taxonomy
from semkin.cli.flags import add_encoder_flag, add_flags
from semkin.cli.taxonomy_flags import add_taxonomy_options
from semkin.engine.storage.array_file import pin
from semkin.errors import InputError, import_extra
from semkin.verbs.options import TEXT_LANGUAGE


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=8765, metavar="N", help="default: 8765; 0 takes a free one"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="default: 127.0.0.1, which only this machine can reach; there is no login",
    )
    parser.add_argument("--index", metavar="FOLDER", help="one that `semkin docs index` made")
    add_encoder_flag(parser)
    add_flags(parser, TEXT_LANGUAGE)
    add_example_options(parser)
    add_taxonomy_options(parser, lang=False)


def run(args: argparse.Namespace) -> None:
    if not args.host.strip():  # To a socket, that means every address.
        raise InputError("--host is empty; leave it out to serve this machine only")
    for module in ("fastapi", "uvicorn"):
        import_extra(module, "serve")
    from semkin.web.resources import Served
    from semkin.web.server import serve

    # Copy the files into shared memory, so that the server and its workers go on answering from
    # them as they are now, even if they are replaced.
    if args.taxonomy is not None:
        pin(args.taxonomy)
    if args.index is not None:
        from semkin.documents.index_file import FILE_NAME

        pin(Path(args.index, FILE_NAME))
    taxonomy = trained_taxonomy(args)
    if args.lang is not None:
        from semkin.documents.space import DocumentSpace, check_parameters

        check_parameters(DocumentSpace(taxonomy=taxonomy, lang=args.lang))

    def announce(address: str) -> None:
        print(f"Exploring {taxonomy.title} at {address} (Ctrl-C stops)", flush=True)

    served = Served(taxonomy, args.index, args.encoder, args.encoder_weight, args.lang)
    serve(served, args.host, args.port, announce)
