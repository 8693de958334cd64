"""Robotis's Dynamixel X series, and the MX series on protocol 2.0."""

from dog_model.errors import from_extra
from dog_sim_bridge.hardware.buses.bus import ControlTable, Framing, Register, Reply, ServoBus
from dog_sim_bridge.hardware.link_settings import BusSettings

_ALERT = 0x80
"""The error byte's other bits concern the packet, not the servo."""
_MX_MODELS, _X_MODELS = (30, 311, 321), range(1000, 2000)


class DynamixelBus(ServoBus):
    maker = "Dynamixel"
    table = ControlTable(
        model=Register(0, 2),
        return_delay=Register(9, 1),
        mode=Register(11, 1),
        torque=Register(64, 1),
        ramps=(Register(108, 8),),
        goal=Register(116, 4),
        position=Register(132, 4),
        voltage=Register(144, 2),
        temperature=Register(146, 1),
    )
    framing = Framing(instruction=14, reply=11)
    position_mode = 3
    baud_rates = (9600, 57_600, 115_200, 1_000_000, 2_000_000, 3_000_000, 4_000_000)

    def __init__(self, settings: BusSettings) -> None:
        with from_extra("buses"):
            import dynamixel_sdk as sdk

        self._packets, self._success = sdk.PacketHandler(2.0), sdk.COMM_SUCCESS
        super().__init__(settings, sdk.PortHandler(settings.port))

    def knows_model(self, model: int) -> bool:
        return model in _MX_MODELS or model in _X_MODELS

    def _alarm(self, error: int) -> str:
        return "a hardware error, which lasts until its power is cycled" * bool(error & _ALERT)

    def _sync_write(self, register: Register, parameters: list[int]) -> None:
        self._packets.syncWriteTxOnly(self._port, *register, parameters, len(parameters))

    def _sync_read(self, register: Register, servos: list[int]) -> None:
        self._packets.syncReadTx(self._port, *register, servos, len(servos), False)

    def _next_reply(self) -> Reply | None:
        packet, result = self._packets.rxPacket(self._port, False)
        if result != self._success:
            return None
        _, _, _, _, servo, low, high, _, error, *data = packet
        return Reply(servo, error, bytes(data[: low + (high << 8) - 4]))
