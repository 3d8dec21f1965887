"""Evidence for an annotation, as a Gene Ontology code, such as IEA, or as a class of ECO.

GAF files give codes, and GPAD files give classes of the Evidence and Conclusion Ontology. ECO's
`gaf-eco-mapping-derived.txt` (CC0) says which code each class falls under.
"""

import re
from collections.abc import Collection
from functools import cache

from semkin.errors import InputError, quoted

# The numbers of each code's classes: 269 is `ECO:0000269`. The first is equivalent to the code.
_ECO_NUMBERS = {
    "EXP": """269 278 288 1043 1146 1147 1149 1160 1169 1171 1177 1184 1186 1189 1228 1230 1236-1238
        1240 1250-1253 1255 1257-1260 1265 1270 1272 1273 1567 1582 1588 1594 1600 1808 1832 1835
        5523 5527 5581 5586 5613 5629 5642 5645 5660 5661 5666 5670 5674 5676 5802 5804 6033 6054
        6165 6168 6196 6198 6200 6202 6204 6206 6210 6212 6214 6220 6222 6228 6236 6245 6275 6283
        6285 6287 6289 6299 6311 6313 6315 6317 7062 7064 7066 7068 7076 7078 7080 7082 7093 7095
        7101 7110 7116 7120 7121 7125-7128 7130 7131 7133-7138 7141 7150 7156 7164 7184 7191 7634
        7680 7728 7730-7742""",
    "HDA": "7005",
    "HEP": "7007",
    "HGI": "7003",
    "HMP": "7001",
    "HTP": "6056 6059",
    "IBA": "318",
    "IBD": "319",
    "IC": "305 306 6019 7752-7763",
    "IDA": """314 274 1138-1145 1148 1153-1159 1162 1163 1165 1166 1172-1174 1176 1185 1187
        1190-1222 1231-1235 1239 1241 1243 1246 1248 1249 1254 1256 1261 1263 1264 1267 1268 1271
        1576 1579 5501 5579 5580 5589 5590 5592 5595 5597 5601 5614 5632 5638 5801 6003-6006 6013
        6015 6021 6023 6025 6027 6029 6031 6035 6037 6039 6041 6042 6044 6046 6048 6061 6062 6064
        6067 6071 6073 6208 6224 6226 6230 6232 6234 6281 6291 6301 6305 6307 6319 6323 6325 7016
        7018 7036 7038 7040 7042 7044 7046 7048 7050 7052 7054 7056 7058 7060 7070 7072 7084 7086
        7100 7102-7104 7106-7109 7111-7115 7119 7122 7123 7142 7143 7146-7149 7151 7157 7159
        7169-7182 7185-7188 7192 7632 7684-7704 7707-7727 7846 7849""",
    "IEA": """501 53 209-211 213 248 249 251 254 256 258 259 261 263 265 313 322 323 331 332 347 348
        350 363 364 366 1568 1572 1575 1578 1581 1584 1587 1593 1599 1831 1834 1837 1840 1843 5557
        5559 5561 5618 5619 5621 5623 5625 5628 5630 5635 5637 5639 5646 5650 5651 5655 5659 5663
        5671 6057 6060 6069 6156 6158 6160 6162 6164 6167 6171 6173 6197 6199 6201 6203 6205 6207
        6209 6211 6213 6215 6217 6219 6221 6223 6225 6227 6229 6231 6233 6235 6237 6242 6244 6246
        6276 6278 6282 6284 6286 6288 6290 6292 6294 6296 6298 6300 6302 6304 6306 6308 6310 6312
        6314 6316 6318 6320 6322 6324 6326 6328 6330 7193 7194 7196-7208 7210-7227 7229-7235
        7237-7242 7245-7261 7263-7286 7288-7292 7295-7307 7309-7425 7427-7630 7633 7635 7650 7653
        7657 7660 7664 7667 7669 7676 7679 7681 7765-7783 7785-7830 7832-7843 7845 7848""",
    "IEP": """270 272 273 275-277 279 281-285 287 289-291 346 349 351 1182 1570 1838 1841 5615-5617
        5633 5636 5641 5648 5653 5657 5672 6002 6068 6170 6174 6241 6243 7087 7144 7145 7154 7155
        7682""",
    "IGC": "317 354",
    "IGI": "316 6091-6097",
    "IKR": "320",
    "IMP": """315 1161 1167 1168 1175 1179 1224 1225 1247 1266 1585 1844 5530 5667 5668 6049-6052
        6063 6099 6101 7089 7092 7117 7118 7160-7163 7165-7168""",
    "IPI": """353 1150-1152 1164 1170 1180 1181 1183 1188 1226 1227 1229 1242 1244 1245 1269 1807
        5620 5626 5627 5631 5634 5640 5643 5644 5647 5652 5656 5669 5805 6007-6009 6011 6030
        6074-6090 6277 6293 6295 6297 6303 6309 6321 6327 6329 7009 7020 7022 7024 7026 7028 7030
        7032 7034 7074 7129 7706""",
    "IRD": "321",
    "ISA": "247 30-32 329 330 5556 5558 5560 5654 7152 7749",
    "ISM": "255 257 260 262 264 5622 5624 5649 5658 5662",
    "ISO": "266",
    "ISS": "250",
    "NAS": "303",
    "ND": "307",
    "RCA": "245 7652 7659 7666",
    "TAS": "304 6017",
}
_HPO_CODES = ("PCS", "ICE")
_ECO_CLASS = re.compile(r"ECO:\d{7}")


@cache
def _classes(code: str) -> list[str]:
    """The classes that fall under a code, such as `ECO:0000501` under `IEA`."""
    classes = []
    for span in _ECO_NUMBERS[code].split():
        first, _, last = span.partition("-")
        numbers = range(int(first), int(last or first) + 1)
        classes += [f"ECO:{number:07}" for number in numbers]
    return classes


def evidence_names(cell: str) -> set[str]:
    """The names by which a user may exclude a row with this evidence.

    They are the codes and classes in the cell, which `|` parts. A cell of one code also gets the
    equivalent class, and a cell with no code also gets the codes that its classes fall under.
    """
    written = set(cell.strip().upper().split("|")) - {""}
    if codes := written & _ECO_NUMBERS.keys():
        return written if len(written) > 1 else written | {_classes(codes.pop())[0]}
    return written | {code for code in _ECO_NUMBERS if not written.isdisjoint(_classes(code))}


def has_no_code(cell: str) -> bool:
    """Whether a row's evidence is a class that the mapping lacks."""
    names = evidence_names(cell)
    return bool(names) and all(map(_ECO_CLASS.fullmatch, names))


def check_excluded(file: str, excluded: Collection[str], cells: Collection[str]) -> None:
    """Refuse to exclude evidence that no row could have, given a file's distinct `cells`."""
    used = set[str]().union(*map(evidence_names, cells))
    if excluded and not used:
        raise InputError(f"{file} gives no evidence, so none can be excluded")
    known = used.union(_ECO_NUMBERS, _HPO_CODES)
    unknown = [code for code in excluded if code not in known and not _ECO_CLASS.fullmatch(code)]
    if unknown:
        codes = ", ".join(sorted(code for code in used if not _ECO_CLASS.fullmatch(code)))
        raise InputError(
            f"unknown evidence code {quoted(sorted(unknown))}; {file} has {codes or 'ECO ids'}"
        )
