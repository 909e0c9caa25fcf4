"""A bundle's IP-XACT component (IEEE 1685-2014).

PeakRDL writes the memory map, from the declarations that build the registers. It knows nothing of
interfaces, ports, parameters and files, so those are added to its XML.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from peakrdl_ipxact import IPXACTExporter
from systemrdl.compiler import RDLCompiler

from cryptodse.bundle.ipxact_interfaces import BusInterface, bus_interfaces, phantom_ports
from cryptodse.bundle.render import render
from cryptodse.bundle.wrapper import TOP, GenerateTop
from cryptodse.interfaces.memory_map import REGISTERS_BASE
from cryptodse.interfaces.registers import Access

_NAMESPACE = "http://www.accellera.org/XMLSchema/IPXACT/1685-2014"
_VENDOR, _LIBRARY = "cryptodse", "ip"
_MEMORY_MAP, _ADDRESS_SPACE = "registers", "memory"
# In SystemRDL, where a field that hardware writes is volatile.
_FIELD_PROPERTIES = {
    Access.WRITE_ONLY: "sw = w; hw = r;",
    Access.READ_ONLY: "sw = r; hw = w; reset = 0;",
    Access.CLEARED_BY_WRITE: "sw = rw; hw = rw; we; onwrite = wclr; reset = 0;",
    Access.QUEUE: "sw = rw; hw = rw; we; onread = ruser; onwrite = wuser;",
}


def component_xml(
    plan: GenerateTop, *, name: str, version: str, ports: Sequence[Any], rtl: Sequence[str]
) -> str:
    """`ports` holds each port's name, direction and width."""
    component = Element(f"{{{_NAMESPACE}}}component")
    _add_fields(component, vendor=_VENDOR, library=_LIBRARY, name=name, version=version)
    ports = [*ports, *phantom_ports(plan.design, plan.bus)]
    interfaces = bus_interfaces(plan.design, plan.bus, [port for port, _, _ in ports])
    declared = _add(component, "busInterfaces")
    for interface in interfaces:
        _add_interface(declared, interface)
    if any(each.is_addressable and each.mode == "master" for each in interfaces):
        space = _add(component, "addressSpaces/addressSpace")
        _add_fields(space, name=_ADDRESS_SPACE, range=f"'h{1 << 32:x}", width=plan.design.bus_bits)
    if plan.windows:
        component.append(_memory_maps(plan))
    _add_model(component, plan, [("clk", "in", 1), ("rst", "in", 1), *ports])
    file_set = _add_fields(_add(component, "fileSets/fileSet"), name="rtl")
    for path in rtl:
        _add_fields(_add(file_set, "file"), name=path, fileType="verilogSource")
    ElementTree.register_namespace("ipxact", _NAMESPACE)
    ElementTree.indent(component)
    return ElementTree.tostring(component, encoding="UTF-8", xml_declaration=True).decode() + "\n"


def _add_interface(parent: Element, interface: BusInterface) -> None:
    element = _add_fields(_add(parent, "busInterface"), name=interface.name)
    definition = interface.definition
    vlnv = {key: getattr(definition, key) for key in ("vendor", "library", "name", "version")}
    _add(element, "busType").attrib = vlnv
    abstraction = _add(element, "abstractionTypes/abstractionType")
    _add(abstraction, "abstractionRef").attrib = vlnv | {"name": f"{definition.name}_rtl"}
    port_maps = _add(abstraction, "portMaps")
    for logical, physical in interface.ports.items():
        port_map = _add(port_maps, "portMap")
        _add_fields(_add(port_map, "logicalPort"), name=logical)
        port = _add_fields(_add(port_map, "physicalPort"), name=physical)
        if interface.bit is not None:
            _add_fields(_add(port, "partSelect/range"), left=interface.bit, right=interface.bit)
    mode = _add(element, interface.mode)
    if interface.is_addressable and interface.mode == "master":
        _add(mode, "addressSpaceRef").set("addressSpaceRef", _ADDRESS_SPACE)
    elif interface.is_addressable:
        _add(mode, "memoryMapRef").set("memoryMapRef", _MEMORY_MAP)


def _memory_maps(plan: GenerateTop) -> Element:
    with tempfile.TemporaryDirectory() as scratch:
        source, exported = Path(scratch, "registers.rdl"), Path(scratch, "registers.xml")
        source.write_text(
            render(
                "registers.rdl",
                name=_MEMORY_MAP,
                plan=plan,
                base=REGISTERS_BASE,
                properties=_FIELD_PROPERTIES,
            )
        )
        compiler = RDLCompiler()
        compiler.compile_file(str(source))
        IPXACTExporter().export(compiler.elaborate(), str(exported))
        (maps,) = ElementTree.parse(exported).iter(f"{{{_NAMESPACE}}}memoryMaps")
    for register in maps.iter(f"{{{_NAMESPACE}}}register"):
        _sum_up_fields(register)
    return maps


def _sum_up_fields(register: Element) -> None:
    """PeakRDL gives only fields an access, and a register with none counts as read-write."""
    accesses = {each.text for each in register.iterfind("{*}field/{*}access")}
    summary = _add_fields(
        Element("summary"),
        volatile=str(register.find("{*}field/{*}volatile") is not None).lower(),
        access=accesses.pop() if len(accesses) == 1 else "read-write",
    )
    first_field = [*register].index(register.findall("{*}field")[0])
    register[first_field:first_field] = [*summary]


def _add_model(component: Element, plan: GenerateTop, ports: Sequence[Any]) -> None:
    model = _add(component, "model")
    _add_fields(_add(model, "views/view"), name="rtl", componentInstantiationRef="verilog")
    module = _add(model, "instantiations/componentInstantiation")
    _add_fields(module, name="verilog", language="verilog", moduleName=TOP)
    if plan.parameters:
        parameters = _add(module, "moduleParameters")
        for each in plan.parameters:
            parameter = _add(parameters, "moduleParameter")
            parameter.attrib = {"parameterId": each.name, "resolve": "user", "type": "int"}
            _add_fields(parameter, name=each.name, value=each.default)
    _add_fields(_add(module, "fileSetRef"), localName="rtl")
    declared = _add(model, "ports")
    for name, direction, bits in ports:
        port = _add_fields(_add(declared, "port"), name=name)
        wire = _add_fields(_add(port, "wire"), direction=direction)
        if bits > 1:
            _add_fields(_add(wire, "vectors/vector"), left=bits - 1, right=0)


def _add(parent: Element, path: str) -> Element:
    """Add nested elements, and return the innermost."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}")
    return parent


def _add_fields(parent: Element, **fields: object) -> Element:
    for tag, value in fields.items():
        _add(parent, tag).text = str(value)
    return parent
