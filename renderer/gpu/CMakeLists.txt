frameproof_embed(device_probe.hlsl device_probe.dxil)
frameproof_folder(gpu LINK compiler image USES directx)
