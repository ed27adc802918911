"""One small file per XML format, with asymmetric tables, so that a wrong axis order shows."""

BLOOMS = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]
"""P(Bloom = yes), by Soil and then Sun, in every sample."""

XDSL = """<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="garden">
<nodes>
<cpt id="Soil" diagtype="target"><state id="clay" fault="true"/><state id="sand"/>
  <probabilities>0.3 0.7</probabilities></cpt>
<cpt id="Sun" diagtype="observation" ranked="true" mandatory="true">
  <state id="low"/><state id="mid"/><state id="high"/><intervals>0 2 6 24</intervals>
  <probabilities>0.2 0.5 0.3</probabilities></cpt>
<cpt id="Bloom" diagtype="observation" ranked="true"><state id="yes"/><state id="no"/>
  <parents>Soil Sun</parents>
  <probabilities>0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 0.5 0.5 0.6 0.4</probabilities></cpt>
<deterministic id="Dry" target="true"><state id="yes"/><state id="no"/><parents>Soil Sun</parents>
  <resultingstates>no no yes no yes yes</resultingstates></deterministic>
<noisymax id="Wilt"><state id="bad"/><state id="mild"/><state id="none"/><parents>Sun</parents>
  <strengths>1 2 0</strengths><parameters>0.5 0.3 0.2 0.1 0.2 0.7 0 0 1 0 0.1 0.9</parameters></noisymax>
<decision id="Water"><state id="yes"/><state id="no"/><parents>Bloom</parents></decision>
<utility id="Crop"><parents>Water Sun</parents><utilities>1 2 3 4 5 6</utilities></utility>
<utility id="Bill"><parents>Water</parents><utilities>7 0</utilities></utility>
<mau id="Net"><parents>Crop Bill</parents><weights>2 -1</weights></mau>
<mau id="Total"><parents>Net Crop</parents><weights>10 1</weights></mau>
</nodes>
<observationcost><node id="Sun"><cost>4</cost></node>
<node id="Bloom"><cost>2.5</cost></node></observationcost>
<extensions><genie name="A garden"><submodel id="Bed"><node id="Bloom"><name>Blühen</name>
  <position>10 20 30 60</position><comment>One\\nTwo</comment><question>In flower?</question>
</node></submodel></genie></extensions>
</smile>
"""

XMLBIF = """<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK>
<VARIABLE TYPE="nature"><NAME>Soil</NAME><OUTCOME>clay</OUTCOME><OUTCOME>sand</OUTCOME></VARIABLE>
<VARIABLE><NAME>Sun</NAME><OUTCOME>low</OUTCOME><OUTCOME>mid</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<VARIABLE><NAME>Bloom</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME>
  <PROPERTY>position = (20, 40)</PROPERTY><PROPERTY>Blühen</PROPERTY></VARIABLE>
<VARIABLE TYPE="decision"><NAME>Water</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE TYPE="utility"><NAME>Crop</NAME><OUTCOME>0</OUTCOME></VARIABLE>
<DEFINITION><FOR>Soil</FOR><TABLE>0.3 0.7</TABLE></DEFINITION>
<DEFINITION><FOR>Sun</FOR><TABLE>0.2 <!-- 1 --> 0.5 0.3</TABLE></DEFINITION>
<DEFINITION><FOR>Bloom</FOR><GIVEN>Soil</GIVEN><GIVEN>Sun</GIVEN>
  <TABLE>0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 0.5 0.5 0.6 0.4</TABLE></DEFINITION>
<DEFINITION><FOR>Water</FOR><GIVEN>Bloom</GIVEN></DEFINITION>
<DEFINITION><FOR>Crop</FOR><GIVEN>Water</GIVEN><GIVEN>Sun</GIVEN><TABLE>1 2 3 4 5 6</TABLE></DEFINITION>
</NETWORK></BIF>
"""

OLD_XMLBIF = """<?XML VERSION="1.0"?>
<BIF><NETWORK><NAME>garden</NAME>
<VARIABLE><NAME>Soil</NAME><TYPE>discrete</TYPE><VALUE>clay</VALUE><VALUE>sand</VALUE></VARIABLE>
<VARIABLE><NAME>Sun</NAME><VALUE>low</VALUE><VALUE>mid</VALUE><VALUE>high</VALUE></VARIABLE>
<VARIABLE><NAME>Bloom</NAME><VALUE>yes</VALUE><VALUE>no</VALUE></VARIABLE>
<PROBABILITY><FOR>Soil</FOR><TABLE>0.3 0.7</TABLE></PROBABILITY>
<PROBABILITY><FOR>Sun</FOR><GIVEN>Soil</GIVEN><DEFAULT><TABLE>0.2 0.5 0.3</TABLE></DEFAULT>
  <ENTRY><VALUE>sand</VALUE><TABLE>0.1 0.1 0.8</TABLE></ENTRY></PROBABILITY>
<PROBABILITY><FOR>Bloom</FOR><GIVEN>Soil</GIVEN><GIVEN>Sun</GIVEN>
  <TABLE>0.1 0.2 0.3 0.4 0.5 0.6 0.9 0.8 0.7 0.6 0.5 0.4</TABLE></PROBABILITY>
</NETWORK></BIF>
"""


def _each(tag, names):
    return f"<{tag}s>" + "".join(f'<{tag} name="{name}"/>' for name in names.split()) + f"</{tag}s>"


def variable(name, states, role="chance", more=""):
    return f'<Variable name="{name}" role="{role}">{_each("State", states)}{more}</Variable>\n'


def potential(kind, names, body=""):
    return f'<Potential type="{kind}">{_each("Variable", names)}{body}</Potential>\n'


def table(names, values):
    return potential("Table", names, f"<Values>{values}</Values>")


def tree(names, top, **branches):
    """A branch's key lists its states, with underscores between."""
    body = "".join(
        f"<Branch>{_each('State', key.replace('_', ' '))}{below}</Branch>" for key, below in branches.items()
    )
    return potential("Tree/ADD", names, f'<TopVariable name="{top}"/><Branches>{body}</Branches>')


_LINKS = "Soil Bloom,Sun Bloom,Soil Dry,Sun Dry,Sun Wilt,Bloom Water,Water Crop,Sun Crop,Water Bill"
BILL = table("Bill Water", "7 0")
PGMX = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<ProbModelXML><ProbNet type="InfluenceDiagram"><Variables>'
    + variable(
        "Soil",
        "clay sand",
        more='<AdditionalProperties><Property name="Purpose" value="Disease"/></AdditionalProperties>',
    )
    + variable(
        "Sun",
        "low mid high",
        more='<Unit>h</Unit><Thresholds><Threshold value="0" belongsTo="right"/>'
        '<Threshold value="2" belongsTo="left"/><Threshold value="6" belongsTo="right"/>'
        '<Threshold value="Infinity" belongsTo="right"/></Thresholds>',
    )
    + variable(
        "Bloom",
        "yes no",
        more='<Coordinates x="20" y="40"/><Comment><![CDATA[<html><p>Blühen &lt;5</p></html>]]></Comment>'
        '<AdditionalProperties><Property name="Purpose" value="Sign"/></AdditionalProperties>',
    )
    + variable("Dry", "yes no")
    + variable("Wilt", "none mild bad")
    + variable("Water", "yes no", "decision")
    + variable("Crop", "", "utility", '<Criterion name="joy"/>')
    + variable("Bill", "", "utility", '<Criterion name="joy" />')
    + "</Variables><Links>"
    + "".join(
        '<Link directed="true"><Variable name="{}"/><Variable name="{}"/></Link>\n'.format(*link.split())
        for link in _LINKS.split(",")
    )
    + "</Links><Potentials>"
    + table("Soil", "0.3 0.7")
    + table("Sun", "0.2 0.5 0.3")
    + table("Bloom Soil Sun", "0.1 0.9 0.4 0.6 0.2 0.8 0.5 0.5 0.3 0.7 0.6 0.4")
    + tree(
        "Dry Soil Sun",
        "Sun",
        low_mid=tree(
            "",
            "Soil",
            clay="<Label>wet</Label>" + potential("Delta", "Dry", "<State>no</State>"),
            sand=table("Dry Sun", "0.1 0.9 0.2 0.8 0.3 0.7"),
        ),
        high=tree("", "Soil", sand=potential("Uniform", "Dry"), clay="<Reference>wet</Reference>"),
    )
    + potential(
        "ICIModel",
        "Wilt Sun",
        "<Model>OR / MAX</Model><Subpotentials>"
        + table("Wilt", "0.9 0.1 0")
        + table("Wilt Sun", "1 0 0 0.2 0.3 0.5 0.7 0.2 0.1")
        + "</Subpotentials>",
    )
    + potential("Table", "Water Sun", '<UtilityVariable name="Crop"/><Values>1 4 2 5 3 6</Values>')
    + BILL
    + "</Potentials></ProbNet></ProbModelXML>\n"
)
