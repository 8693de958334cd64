"""Feetech's STS and SMS servos, such as the STS3215."""

from dog_model.errors import from_extra
from dog_sim_bridge.hardware.buses.bus import ControlTable, Framing, Register, Reply, ServoBus
from dog_sim_bridge.hardware.link_settings import BusSettings

_ALARMS = {
    1: "a wrong voltage",
    2: "a failed encoder",
    4: "overheating",
    8: "too much current",
    32: "an overload",
}
_SIGN_BIT = 15


class FeetechBus(ServoBus):
    maker = "Feetech"
    table = ControlTable(
        model=Register(3, 2),
        return_delay=Register(7, 1),
        mode=Register(33, 1),
        torque=Register(40, 1),
        ramps=(Register(41, 1), Register(44, 4)),
        goal=Register(42, 2),
        position=Register(56, 2),
        voltage=Register(62, 1),
        temperature=Register(63, 1),
        lock=Register(55, 1),
    )
    framing = Framing(instruction=8, reply=6)
    position_mode = 0
    baud_rates = (38_400, 57_600, 115_200, 128_000, 250_000, 500_000, 1_000_000)

    def __init__(self, settings: BusSettings) -> None:
        with from_extra("buses"):
            import scservo_sdk as sdk

        port = sdk.PortHandler(settings.port)
        self._packets, self._success = sdk.sms_sts(port), sdk.COMM_SUCCESS
        super().__init__(settings, port)

    def _count(self, position: int) -> int:
        return int(self._packets.scs_tohost(position, _SIGN_BIT))

    def _alarm(self, error: int) -> str:
        return " and ".join(text for bit, text in _ALARMS.items() if error & bit) or "an error"

    def _sync_write(self, register: Register, parameters: list[int]) -> None:
        self._packets.syncWriteTxOnly(*register, parameters, len(parameters))

    def _sync_read(self, register: Register, servos: list[int]) -> None:
        self._packets.syncReadTx(*register, servos, len(servos))

    def _next_reply(self) -> Reply | None:
        packet, result = self._packets.rxPacket()
        if result != self._success:
            return None
        _, _, servo, length, error, *data = packet
        return Reply(servo, error, bytes(data[: length - 2]))
