frameproof_embed(contact_sheet.css)
frameproof_folder(batch LINK jobs compiler USES directx)
